"""The stage's files and plotly.js, under an address that changes whenever they do."""

import gzip
import hashlib
import importlib.util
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


@cache
def compressed(name: str) -> bytes:
    return gzip.compress(files()[name].read_bytes(), compresslevel=4)
