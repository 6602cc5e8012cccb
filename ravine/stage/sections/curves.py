"""The loss curves, placed on their axis."""

from functools import partial
from typing import Any

import numpy as np
from pydantic import FiniteFloat

from ravine.figures.curves import Curve, Curves
from ravine.scenario.base import Model
from ravine.stage import controls
from ravine.stage.frame import Request
from ravine.stage.pack import Keyed


class Options(Model):
    zoom: tuple[FiniteFloat, FiniteFloat] | None = None  # the places in view, from the bottom


def build(request: Request, options: Options) -> dict[str, Any]:
    words, curves = request.words, Curves(request.result)
    menus = [
        controls.toggle("view.loss_axis", words("stage.log_axis"), on="log", off="linear"),
        controls.choice(
            "view.x_axis",
            words("stage.x_axis"),
            {name: words(f"x_axis.{name}") for name in curves.x_choices},
        ),
    ]
    if len(curves.loss_choices) > 1:
        shown = {name: words(f"curve.{name}") for name in curves.loss_choices}
        menus.append(controls.choice("view.curve", words("stage.curve"), shown))
    how = (curves.axis, curves.x_axis, curves.shown)
    return {
        "lines": [
            Keyed((key, how), partial(_placed, curves, curve))
            for key, curve in zip(request.run_keys, curves.curves, strict=True)
        ],
        # While this is the same, old axes still read true, and a drag need not wait for new ones.
        "meaning": repr(
            (curves.axis.kind == "symlog" and curves.axis.unit, how[1:], curves.axis.kind)
        ),
        "x_title": words(f"x_axis.{curves.x_axis}"),
        "x_end": curves.x_end,
        "y_title": curves.y_title(words),
        "is_log": curves.axis.kind == "log",
        "span": curves.span,
        "ticks": curves.axis.ticks(*(options.zoom or curves.span)),
        "controls": menus,
    }


def _placed(curves: Curves, curve: Curve) -> dict[str, Any]:
    def place(loss: np.ndarray) -> np.ndarray:
        return curves.axis.place(loss).astype(np.float64)

    own_loss = curve.band is not None or curves.shown != "full"
    return {
        "x": curve.x.astype("f4") if curve.x[-1] < 2**24 else curve.x,
        "y": place(curve.loss),
        "loss": curve.loss if own_loss else None,  # otherwise it is the run's
        "band": None if curve.band is None else list(place(curve.band)),
    }
