"""Streams the maps page's pictures, from coarse to fine."""

import threading
from collections.abc import Iterator
from typing import Any

from cachetools import LRUCache

from ravine.maps import captions
from ravine.maps.atlas import Atlas, Pane
from ravine.maps.colouring import Colouring
from ravine.maps.overlay import overlay
from ravine.maps.sheet import Sheet
from ravine.maps.view import Settings, View
from ravine.stage.frame import Request

Options = Settings

# In tape instructions: some tens of milliseconds, after which the visitor's other requests get a
# turn. The first is shorter, so that a drag shows at once.
_FIRST_TURN, _TURN = 30_000_000, 300_000_000
_LEAST_CELLS = 4

# Finished sheets only, which nobody changes. A slider moves one runner, and a class opens one link.
_sheets: LRUCache[str, Sheet] = LRUCache(2**21, lambda sheet: max(2**12, sheet.size))
_sheets_lock = threading.Lock()


def sheet_key(atlas: Atlas, pane: Pane) -> str:
    """Equal for equal sheets. What the axes vary is no part of it."""
    s = atlas.scene.scenario
    runner = s.runners[pane.index].model_dump_json(
        exclude={"label": True, "style": True, "params": set(pane.names)}
    )
    grid = (pane.names, atlas.axes, atlas.resolution, atlas.options.trapped)
    return repr((s.surface.key, pane.names and s.start, s.steps, s.seed, s.noise, runner, grid))


def run(request: Request, options: Settings) -> Iterator[dict[str, Any]]:
    view = View(request.scene, options)
    atlas, words = view.atlas, request.words
    if not atlas.panes:
        return
    keys = [sheet_key(atlas, pane) for pane in atlas.panes]
    with _sheets_lock:
        found = [_sheets.get(key) for key in keys]
    sheets = [old or atlas.blank_sheet(pane) for old, pane in zip(found, atlas.panes, strict=True)]
    everything, ruler = range(len(sheets)), None

    def answer(changed: range | list[int]) -> dict[str, Any]:
        nonlocal ruler
        colouring = Colouring(atlas, sheets, view.colour, words)
        if colouring.ruler != ruler:
            ruler, changed = colouring.ruler, everything
        return {
            "share": sum(sheet.done for sheet in sheets) / sum(sheet.size for sheet in sheets),
            "extent": atlas.extent,
            "values": atlas.values,
            "legend": [entry._asdict() for entry in colouring.legend],
            "ruler": ruler and {"title": ruler.title, "span": ruler.span, "ticks": ruler.ticks},
            "pictures": {index: _picture(colouring, sheets[index]) for index in changed},
        }

    def advance(index: int, cells: int) -> None:
        sheet = sheets[index]
        sheet.advance(max(_LEAST_CELLS, cells))
        if sheet.done == sheet.size:
            with _sheets_lock:
                _sheets[keys[index]] = sheet

    def unfinished() -> list[int]:
        return [index for index in everything if sheets[index].done < sheets[index].size]

    work = sum(atlas.panes[index].work for index in unfinished())
    for index in unfinished():
        advance(index, _whole_level(_FIRST_TURN // work))
    yield answer(everything)
    yield {"overlays": [overlay(atlas, pane) for pane in atlas.panes]}
    while waiting := unfinished():
        changed, left = [], _TURN
        for index in sorted(waiting, key=lambda index: sheets[index].done):
            sheet, each = sheets[index], atlas.panes[index].work
            before = sheet.done
            advance(index, min(left // each, 3 * before))  # the panes sharpen in step
            changed.append(index)
            if (left := left - each * (sheet.done - before)) < _TURN // 4:
                break
        yield answer(changed)


def _whole_level(cells: int) -> int:
    """A power of 4 fills a grid evenly."""
    return 4 ** (max(1, cells).bit_length() - 1 >> 1)


def _picture(colouring: Colouring, sheet: Sheet) -> dict[str, Any]:
    codes = colouring.codes(sheet)
    shares = colouring.shares(codes)
    return {
        "codes": codes,
        "heights": colouring.heights(sheet) if len(sheet.values) == 1 else None,
        "shares": [captions.percent(share) for share in shares],
        "used": [share > 0 for share in shares],
        "headline": captions.headline(colouring.atlas, sheet, colouring.words),
    }
