"""The axes, panes and controls of the maps page. tasks/map.py streams the pictures."""

from typing import Any

from optim_core.axis import placed
from ravine.figures.ticks import ticks
from ravine.maps import captions
from ravine.maps.colouring import RAMP, palette
from ravine.maps.view import Settings, View
from ravine.stage import controls
from ravine.stage.frame import Request
from ravine.stage.pack import Keyed
from ravine.stage.tasks.map import sheet_key
from ravine.traps import definition
from ravine.wording import Words

Options = Settings

_RESOLUTIONS = (64, 128, 256, 512)


def build(request: Request, options: Settings) -> dict[str, Any]:
    words, view = request.words, View(request.scene, options)
    atlas, axes = view.atlas, view.atlas.options.axes
    shown = {"across": axes[0], "up": "".join(axes[1:])} if axes else {}
    notes = [captions.lacking(view.whole, words)]
    if atlas.panes and atlas.resolution < options.resolution:
        notes.append(words("maps.lowered", side=atlas.resolution, asked=options.resolution))
    if view.colour == "trapped":
        notes.append(definition(request.scene.ground, words))
    section = {
        "settings": options.model_dump(mode="json"),
        "shown": shown | {"colour": view.colour},
        "controls": _controls(view, words),
        "notes": " ".join(filter(None, notes)),
        "palettes": Keyed("map palettes", _palettes),
        "panes": [],
    }
    return section | _panes(request, view) if atlas.panes else section


def _palettes() -> dict[str, Any]:
    return {"ramp": RAMP, "light": palette("light"), "dark": palette("dark")}


def _panes(request: Request, view: View) -> dict[str, Any]:
    atlas, scenario = view.atlas, request.scenario
    spec, of_starts = scenario.surface, not atlas.options.axes
    panes = []
    for pane in atlas.panes:
        runner = scenario.runners[pane.index]
        values = [runner.params[name] for name in pane.names] or request.scene.start
        here = [float(placed(axis.scale, v)) for axis, v in zip(atlas.axes, values, strict=True)]
        panes.append(
            {
                "runner": pane.index,
                "title": captions.pane_title(view.whole, pane, request.labels[pane.index]),
                "symbols": list(map(captions.symbol, pane.params)) or spec.reading.variables,
                "here": here,
            }
        )
    sheets = [sheet_key(atlas, pane) for pane in atlas.panes]
    scales = [axis.scale for axis in atlas.axes]
    return {
        "panes": panes,
        "of_starts": of_starts,
        "can_enlarge": len(view.whole.panes) > 1 and atlas.options.dimensions == 2,
        "titles": captions.axis_titles(atlas, request.words),
        "ticks": [None if axis.scale == "linear" else ticks(axis) for axis in atlas.axes],
        "extent": atlas.extent,
        "home": view.whole.extent,
        # A zoom ends when the first changes, and the pictures are asked for when the second does.
        "subject": repr((spec.id, spec.formula, spec.model, atlas.options.axes, scales))
        + (repr(spec.window) if of_starts else ""),
        "work": Keyed((sheets, view.colour, request.words.language), dict).key,
    }


def _controls(view: View, words: Words) -> list[controls.Control]:
    def menu(path: str, options: dict[str, str], label: bool = True) -> controls.Control:
        name = words(f"maps.control.{path}")
        return controls.choice(path, name, options) | {"label": name if label else ""}

    axes, settings = view.atlas.options.axes, view.settings
    found = [menu("of", {kind: words(f"maps.of.{kind}") for kind in ("starts", "parameters")})]
    if axes and view.names:
        names = {name: captions.axis_name(name, words) for name in view.names}
        others = {name: f"× {text}" for name, text in names.items() if name != axes[0]}
        found += [
            menu("across", names, False),
            menu("up", {"": words("maps.alone")} | others, False),
        ]
    found.append(menu("colour", {name: words(f"maps.colour.{name}") for name in view.colours}))
    if axes:
        found.append(controls.toggle("linear", words("maps.control.linear")))
    sides = sorted({*_RESOLUTIONS, settings.resolution})
    cells = {str(side): f"{side}²" if len(axes) != 1 else str(side) for side in sides}
    return [*found, menu("resolution", cells, False)]
