"""The one error that the core raises for bad input."""


class InputError(ValueError):
    """Names a cause by code. The wording is `error.<code>` in the locales, filled from `details`.

    `position` is the index of the offending character in the text as it was typed.
    """

    def __init__(self, code: str, position: int | None = None, **details: object) -> None:
        super().__init__(code, position, details)
        self.code = code
        self.position = position
        self.details = details
