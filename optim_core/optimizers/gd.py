"""Gradient descent: step against the gradient."""

from optim_core.engine.lanes import Lanes
from optim_core.optimizer import Optimizer
from optim_core.parameter import LR


def update(s: Lanes) -> None:
    for i in range(s.size):
        s.x[i] -= s.lr[i] * s.g[i]

        s.rate[i], s.fresh[i] = s.lr[i], s.g[i]


OPTIMIZER = Optimizer(
    id="gd",
    update=update,
    order=10,
    params=(LR,),
    stability=lambda params: 2,
    equation=(r"<x> = <x-> - \rate{<lr>} \cdot \fresh{<g>}",),
    text={
        "en": {"name": "Gradient descent"},
        "zh": {"name": "梯度下降"},
    },
)
