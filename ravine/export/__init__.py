"""A result as a file: pictures, animations, an offline player, a table or a PyTorch script."""

import importlib
import importlib.util
import io
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from ravine.errors import ScenarioError, quoted, unknown_name
from ravine.export.files import replacing
from ravine.figures.style import THEMES
from ravine.wording import Words

if TYPE_CHECKING:
    from ravine.result import Result


class Format(NamedTuple):
    """Its module has `write_<extension>(job, out)` and `notes(job)`, and is imported on use."""

    module: str
    mime: str


FORMATS = {
    "png": Format("still", "image/png"),
    "svg": Format("still", "image/svg+xml"),
    "gif": Format("animation", "image/gif"),
    "mp4": Format("animation", "video/mp4"),
    "html": Format("player", "text/html"),
    "csv": Format("table", "text/csv"),
    "py": Format("pytorch", "text/x-python"),
    "json": Format("saved", "application/json"),
}


@dataclass(frozen=True)
class Job:
    result: "Result"
    words: Words
    theme: str = "light"
    zoom: Sequence[float] | None = None  # the part of the map that pictures show

    def __post_init__(self) -> None:
        if self.theme not in THEMES:
            raise unknown_name("theme", self.theme, THEMES)

    def write(self, kind: str, out: BinaryIO) -> list[str]:
        """Returns notes on what the file leaves out, or does otherwise than the app."""
        check_format(kind)
        module = importlib.import_module(f"{__name__}.{FORMATS[kind].module}")
        getattr(module, f"write_{kind}")(self, out)
        return list(module.notes(self))

    def render(self, kind: str) -> tuple[bytes, list[str]]:
        out = io.BytesIO()
        notes = self.write(kind, out)
        return out.getvalue(), notes

    def save(self, path: str | os.PathLike[str]) -> list[str]:
        kind = format_of(path)
        with replacing(path) as out:
            return self.write(kind, out)


def check_format(kind: str) -> None:
    if kind not in FORMATS:
        known = " ".join(f".{name}" for name in FORMATS)
        code = "export.unknown_format" if kind else "export.no_format"
        raise ScenarioError("", code, name=quoted(kind), known=known)
    if kind == "mp4" and importlib.util.find_spec("imageio_ffmpeg") is None:
        raise ScenarioError("", "export.needs_ffmpeg")


def format_of(path: str | os.PathLike[str]) -> str:
    kind = Path(path).suffix.removeprefix(".").lower()
    check_format(kind)
    return kind
