"""The one error that users see for bad input, in any language."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from optim_core.errors import InputError
from ravine.wording import Words

if TYPE_CHECKING:
    from pydantic_core import ValidationError

_LONGEST_QUOTE = 60


class ScenarioError(ValueError):
    """Names the field and the cause. `position` is the offending character of a typed text."""

    def __init__(self, field: str, code: str, /, position: int | None = None, **details: object):
        super().__init__(field, code)
        self.field, self.code, self.position, self.details = field, code, position, details

    def cause(self, words: Words) -> str:
        return words(f"error.{self.code}", **self.details)

    def message(self, words: Words) -> str:
        cause = self.cause(words)
        if self.position is not None:
            cause = words("error.at_character", cause=cause, place=self.position + 1)
        return words("error.in_field", field=self.field, cause=cause) if self.field else cause

    def __str__(self) -> str:
        return self.message(Words())


def quoted(value: object) -> str:
    """Enough of a user's value to recognise it by."""
    text = str(value).encode(errors="replace").decode()  # JSON may hold half a surrogate pair
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"


def unknown_name(field: str, name: str, known: Iterable[str]) -> ScenarioError:
    known = list(known)
    if close := difflib.get_close_matches(quoted(name).lower(), known, n=1):
        return ScenarioError(field, "did_you_mean", name=quoted(name), suggestion=close[0])
    return ScenarioError(field, "not_one_of", name=quoted(name), known=", ".join(known) or "—")


@contextmanager
def blame(field: str) -> Iterator[None]:
    """Turns the core's and pydantic's errors into ours, under a field's name."""
    from pydantic_core import ValidationError  # here, so that the server listens sooner

    try:
        yield
    except InputError as error:
        raise ScenarioError(field, error.code, error.position, **error.details) from None
    except ValidationError as error:
        raise _translated(field, error) from None


def _translated(field: str, failure: "ValidationError") -> ScenarioError:
    errors = failure.errors(include_url=False)
    # A misspelt field is also a missing one, and the misspelling is the cause.
    error = next((e for e in errors if e["type"] == "extra_forbidden"), errors[0])
    for part in error["loc"]:
        field += f"[{part}]" if isinstance(part, int) else f".{quoted(part)}"
    context = error.get("ctx", {})
    if isinstance(inner := context.get("error"), ScenarioError):
        field = f"{field}.{inner.field}".strip(".")
        return ScenarioError(field, inner.code, inner.position, **inner.details)
    kind = error["type"].replace("_parsing", "_type")
    code = f"invalid.{kind if f'error.invalid.{kind}' in Words() else 'other'}"
    shown = quoted(error["input"]) if isinstance(error["input"], str | int | float) else "…"
    return ScenarioError(field.strip("."), code, value=shown, **context)
