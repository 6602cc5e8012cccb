"""Theory's stability limit and optimum, in the coordinates of a map's picture."""

from typing import Any

import numpy as np

from optim_core.axis import placed
from ravine.maps.atlas import Atlas, Pane

_POINTS = 129


def overlay(atlas: Atlas, pane: Pane) -> dict[str, Any] | None:
    """`limit` has a row of places for each axis, and `optimum` one place for each axis."""
    theory = atlas.theory(pane)
    if theory is None:
        return None
    params, axes = atlas.plan(pane).params, dict(zip(pane.names, atlas.axes, strict=True))

    def places(values: dict[str, Any]) -> list[np.ndarray]:
        return [placed(axis.scale, values[name]) for name, axis in axes.items()]

    limit = None
    if "lr" in axes:
        rho = axes.get("rho")
        along = {"rho": rho.at(np.linspace(0, 1, _POINTS), rho.length * 1e-6)} if rho else {}
        limit = places({**along, "lr": np.atleast_1d(theory.limit({**params, **along}))})
    optimum = places(theory.optimum(params, pane.names))
    return {"limit": limit, "optimum": [float(place) for place in optimum]}
