"""All that users read, by dotted key, from one TOML file a language."""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from ravine.paths import PACKAGE

ENGLISH = "en"
_LOCALES = PACKAGE / "locales"
LANGUAGES = tuple(sorted(path.stem for path in _LOCALES.glob("*.toml")))


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


@cache
def entries(language: str) -> dict[str, str]:
    return dict(_flattened(tomllib.loads((_LOCALES / f"{language}.toml").read_text("utf-8"))))


class Words:
    """`Words("zh")("outcome.saddle")`. A language that lacks a key falls back to English."""

    def __init__(self, language: str = ENGLISH) -> None:
        self.language = language if language in LANGUAGES else ENGLISH

    def __call__(self, key: str, /, **details: object) -> str:
        return (entries(self.language).get(key) or entries(ENGLISH)[key]).format(**details)

    def __contains__(self, key: str) -> bool:
        return key in entries(ENGLISH)

    def section(self, *prefixes: str) -> dict[str, str]:
        """Unfilled entries, for the browser."""
        merged = entries(ENGLISH) | entries(self.language)
        return {key: text for key, text in merged.items() if key.startswith(prefixes)}

    def of(self, owner: str, text: Mapping[str, Mapping[str, Any]], key: str) -> Any:
        """Text that an optimizer, surface or lesson carries in its own file, by language.

        A language's file may supply it as `<owner>.<key>`, so a new language is still one file.
        """
        supplied = entries(self.language).get(f"{owner}.{key}")
        return supplied or text.get(self.language, {}).get(key) or text[ENGLISH].get(key, "")
