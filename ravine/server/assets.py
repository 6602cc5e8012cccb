"""The stage's files and plotly.js, under an address that changes whenever they do."""

import gzip
import hashlib
import importlib.util
import re
from functools import cache
from pathlib import Path

from ravine.paths import PACKAGE

STATIC = PACKAGE / "stage" / "static"
PLOTLY = "plotly.min.js"


@cache
def files() -> dict[str, Path]:
    plotly = importlib.util.find_spec("plotly")
    assert plotly is not None
    found = {
        path.relative_to(STATIC).as_posix(): path
        for path in sorted(STATIC.rglob("*"))
        if path.suffix in (".js", ".css")
    }
    return found | {PLOTLY: Path(str(plotly.origin)).parent / "package_data" / PLOTLY}


@cache
def folder() -> str:
    """Relative to the page, so that it holds under any sub-path."""
    digest = hashlib.sha256()
    for name, path in files().items():
        with path.open("rb") as file:
            digest.update(file.read(1000 if name == PLOTLY else -1))  # its header has its version
    return f"ravine/static/{digest.hexdigest()[:12]}/"


def content(name: str) -> bytes:
    source = files()[name].read_bytes()
    return _compiled_early(source) if name == PLOTLY else source


def _compiled_early(plotly: bytes) -> bytes:
    """Writes Plotly's two outermost arrow functions as `(function () {...})`.

    Browsers compile that form as it arrives. An arrow they skim first and read again when it is
    called, which for 4.7 MB holds the page up for another 0.3 s.
    """
    outer = re.compile(rb"this, \(\) => (\{.*\})\)\);\s*\Z", re.DOTALL)
    plotly = outer.sub(rb"this, (function () \1)));", plotly, count=1)
    return plotly.replace(b"var Plotly=(()=>{", b"var Plotly=(function(){", 1)


@cache
def compressed(name: str) -> bytes:
    return gzip.compress(content(name), compresslevel=4)
