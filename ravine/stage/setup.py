"""What a stage needs besides its frames: which parts to load, its words and its colours."""

from typing import Any

from ravine.figures.style import THEMES
from ravine.server.assets import files
from ravine.stage.frame import Parts
from ravine.wording import Words

# The locale sections that the browser gets: the stage's own, and one named after each part.
_SHARED_WORDS = ("stage.", "outcome.", "kind.")


def setup(
    parts: Parts, words: Words, layout: str = "race", autoplay: bool = True
) -> dict[str, Any]:
    ordered = sorted(parts, key=lambda part: part != "landscape")  # others build on its chart

    def own(suffix: str) -> list[str]:
        names = (f"{folder}/{part}{suffix}" for part in ordered for folder in ("parts", "pages"))
        return [name for name in names if name in files()]

    return {
        "parts": parts,
        "scripts": own(".js"),
        "styles": ["stage.css", *own(".css")],
        "layout": layout,
        "autoplay": autoplay,
        "lang": words.language,
        "words": words.section(*_SHARED_WORDS, *(f"{part}." for part in parts)),
        "themes": THEMES,
    }
