"""Steepest descent: go against the gradient, as far as the loss keeps falling."""

from optim_core.engine.lanes import Lanes
from optim_core.optimizer import Optimizer


def update(s: Lanes) -> None:
    for i in range(s.size):
        s.d[i] = -s.g[i]

        s.rate[i], s.fresh[i] = 1.0, s.g[i]


OPTIMIZER = Optimizer(
    id="steepest",
    update=update,
    order=40,
    line_search="exact",
    equation=(r"<x> = <x-> - \rate{<alpha>} \cdot \fresh{<g>}",),
    text={
        "en": {"name": "Steepest descent"},
        "zh": {"name": "最速下降法"},
    },
)
