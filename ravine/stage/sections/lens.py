"""The lens's layers that the scenario's view asks for, and the menu that switches them."""

import math
from typing import Any, Literal, get_args

import numpy as np

from optim_core.analysis.terrain import Window
from ravine import lens
from ravine.lens import Point
from ravine.stage import controls
from ravine.stage.frame import Request
from ravine.stage.pack import Keyed
from ravine.stage.zoom import Zoomable

Layer = Literal["gradient_field", "lens", "chord"]

_SAME_POINT = 1e-9  # of the window's size


class Options(Zoomable):
    only: tuple[Layer, ...] = get_args(Layer)  # the layers that the menu offers


def build(request: Request, options: Options) -> dict[str, Any]:
    view, window = request.scenario.view, options.window(request.scene)
    subject = (request.scenario.surface.key, request.scene.terrain.window, request.words.language)
    menu = Keyed((subject, window, options.only), lambda: _menu(request, window, options.only))
    section = {"menu": menu}
    if view.gradient_field:
        section["field"] = Keyed((subject, window, "field"), lambda: _field(request, window))
    if point := view.lens:
        section["curvature"] = Keyed((subject, point), lambda: _curvature(request, point))
    if ends := view.chord:
        section["chord"] = Keyed((subject, ends), lambda: _chord(request, ends))
    return section


def _menu(request: Request, window: Window, only: tuple[Layer, ...]) -> dict[str, Any]:
    """A layer opens where it shows most: on a saddle or a minimum, or between two minima."""
    x0, x1, y0, y1 = window
    seen = [p for p in request.scene.ground.stationary if x0 < p.x < x1 and y0 < p.y < y1]
    minima = [(p.x, p.y) for p in seen if p.kind == "minimum" and p.isolated]
    saddles = [(p.x, p.y) for p in seen if p.kind == "saddle"]

    def place(across: float, up: float) -> Point:
        return x0 + across * (x1 - x0), y0 + up * (y1 - y0)

    values: dict[str, dict[str, Any]] = {
        "gradient_field": {},
        "lens": {"on": [*saddles, *minima, place(0.5, 0.5)][0], "off": None},
        "chord": {
            "on": sorted(minima[:2]) if minima[1:] else [place(0.25, 0.3), place(0.75, 0.6)],
            "off": None,
        },
    }
    return {
        "controls": [
            controls.toggle(f"view.{name}", request.words(f"lens.layer.{name}"), **values[name])
            for name in only
        ]
    }


def _field(request: Request, window: Window) -> dict[str, Any]:
    points, arrows = lens.downhill(request.scene.terrain, window)
    return {
        "x": points[0, :, 0],
        "y": points[:, 0, 1],
        "cell": (window[1] - window[0]) / points.shape[1],
        "arrows": arrows.astype("f4"),
    }


def _curvature(request: Request, point: Point) -> dict[str, Any]:
    words, terrain = request.words, request.scene.terrain
    found = lens.curvature(terrain, point)
    if found is None:
        return {"point": point, "title": words("lens.no_hessian"), "note": "", "axes": []}
    near = _SAME_POINT * terrain.size
    kinds = (p.kind for p in request.scene.ground.stationary if math.dist(point, (p.x, p.y)) < near)
    kind, shape = next(kinds, None), words(f"lens.shape.{found.shape}")
    if kind is None:
        title, note = shape, words("lens.sloping", slope=f"{found.slope:.3g}") * (found.slope > 0)
    else:
        is_decided = found.shape in ("bowl", "saddle", "dome")
        title = words("lens.stationary", kind=words(f"kind.{kind}"))
        note = shape if is_decided else words("lens.undecided")
    return {
        "point": point,
        "title": title,
        "note": note,
        "eigenvalues": found.eigenvalues,
        "condition": np.array([found.condition]),  # an array, because JSON has no infinity
        "axes": found.axes.tolist(),
        "curves": [{"x": x, "y": y} for x, y in map(np.transpose, found.level_curves())],
    }


def _chord(request: Request, ends: tuple[Point, Point]) -> dict[str, Any]:
    cut = lens.cut(request.scene.terrain, ends)
    verdict = "no_length" if ends[0] == ends[1] else cut.verdict
    return {
        "ends": ends,
        "loss": cut.loss,
        "chord": cut.chord,
        "above": cut.above,
        "verdict": verdict,
        "title": request.words(f"lens.chord.{verdict}"),
        "note": request.words(f"lens.chord.{verdict}_note", excess=f"{cut.excess:.3g}"),
    }
