"""One HTML file that plays and scrubs with the stage's own modules, and needs no network."""

import base64
import gzip
import hashlib
import html
import io
import json
import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from optim_core import work
from ravine.export import Job, captions
from ravine.export.sections import frame_of, preparing
from ravine.figures.style import THEMES
from ravine.server import assets
from ravine.stage import frame
from ravine.stage.pack import Packer
from ravine.stage.setup import setup

_ENTRY = "offline.js"
_ONLY_EDITS = ("knobs",)  # parts that have nothing to show without a server
_RELATIVE_IMPORT = re.compile(r'(\b(?:from|import)\s*\(?\s*)"(\.\.?/[^"]+)"')
_PIECE = 2**22  # bytes compressed between reports of progress
_MOST_POINTS_IN_A_NOTEBOOK = 300_000

_PAGE = """<!doctype html>
<html lang="{language}" style="{colours}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · Ravine</title>
<link rel="icon" href="data:,">
<style>{styles}</style>
<script type="importmap">{imports}</script>
<script type="module">{start}</script>
</head>
<body>
<main></main>
<noscript>{needs_script}</noscript>
<script type="application/gzip" id="plotly">{plotly}</script>
<script type="application/gzip" id="scene">{scene}</script>
</body>
</html>
"""


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def modules(entries: Iterable[str]) -> dict[str, str]:
    """The entries and all that they import, with the imports renamed for an import map."""
    found: dict[str, str] = {}
    waiting = list(entries)
    while waiting:
        if (name := waiting.pop()) in found:
            continue

        def renamed(match: re.Match[str], folder: str = posixpath.dirname(name)) -> str:
            waiting.append(posixpath.normpath(posixpath.join(folder, match[2])))
            return f'{match[1]}"ravine/{waiting[-1]}"'

        found[name] = _RELATIVE_IMPORT.sub(renamed, assets.files()[name].read_text("utf-8"))
    return found


def _policy(*inline_scripts: str) -> str:
    """No host at all. Eval stays, for Plotly's WebGL code and for tools that drive browsers."""
    digests = (_base64(hashlib.sha256(script.encode()).digest()) for script in inline_scripts)
    allowed = " ".join(f"'sha256-{digest}'" for digest in digests)
    return (
        f"default-src 'none'; script-src data: blob: 'unsafe-eval' {allowed}; "
        "style-src 'unsafe-inline'; img-src data: blob:; base-uri 'none'; form-action 'none'"
    )


def _compressed(content: bytes) -> bytes:
    out = io.BytesIO()
    with gzip.GzipFile(fileobj=out, mode="wb", compresslevel=1, mtime=0) as packer:
        for first in work.steps(range(0, len(content), _PIECE)):
            packer.write(content[first : first + _PIECE])
    return out.getvalue()


def page(job: Job) -> str:
    scenario, words, theme = job.result.scenario, job.words, THEMES[job.theme]
    parts = {name: o for name, o in frame.standard_parts().items() if name not in _ONLY_EDITS}
    parts["heading"] = {}
    heading = {
        "title": captions.title(scenario, words),
        "conditions": captions.conditions(scenario, words),
        "settings": [captions.settings(runner, words) for runner in scenario.runners],
    }
    prepared = setup(parts, words)
    with preparing():
        shown = frame_of(job, parts) | {"heading": heading}
        packed = Packer().pack({"setup": prepared, "frame": shown})
    sources = {
        f"ravine/{name}": f"data:text/javascript;base64,{_base64(source.encode())}"
        for name, source in modules([_ENTRY, *prepared["scripts"]]).items()
    }
    imports, start = json.dumps({"imports": sources}), f'import "ravine/{_ENTRY}";'
    sheets = [*prepared["styles"], "offline.css"]
    return _PAGE.format(
        language=words.language,
        colours=f"--st-background-color:{theme['paper']};--st-text-color:{theme['ink']};"
        f"--st-secondary-background-color:{theme['grid']}",
        policy=_policy(imports, start),
        title=html.escape(captions.title(scenario, words)),
        styles="".join(assets.files()[name].read_text("utf-8") for name in sheets),
        imports=imports,
        start=start,
        needs_script=words("export.needs_script"),
        plotly=_base64(assets.compressed(assets.PLOTLY)),
        scene=_base64(_compressed(packed)),
    )


def write_html(job: Job, out: BinaryIO) -> None:
    out.write(page(job).encode())


def notes(_job: Job) -> Iterator[str]:
    yield from ()


def for_notebook(job: Job) -> str:
    """The player in a frame of its own. A notebook stores it, so a huge race is a picture."""
    scenario = job.result.scenario
    name = html.escape(captions.title(scenario, job.words))
    if sum(len(run.path) for run in job.result.runners) > _MOST_POINTS_IN_A_NOTEBOOK:
        source = f"data:image/png;base64,{_base64(job.render('png')[0])}"
        why = html.escape(job.words("export.too_long_for_notebook"))
        return f'<img src="{source}" alt="{name}" style="max-width:100%"><p>{why}</p>'
    return (
        f'<iframe title="{name}" srcdoc="{html.escape(page(job))}" allowfullscreen '
        'sandbox="allow-scripts allow-downloads" style="width:100%;height:600px;border:0"></iframe>'
    )
