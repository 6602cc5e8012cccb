"""AdaGrad: divide each axis by the root of all its squared gradients so far."""

from math import sqrt

from optim_core.engine.lanes import Lanes
from optim_core.optimizer import Optimizer
from optim_core.parameter import EPS, LR


def update(s: Lanes) -> None:
    for i in range(s.size):
        s.r[i] += s.g[i] ** 2
        rate = s.lr[i] / (sqrt(s.r[i]) + s.eps[i])
        s.x[i] -= rate * s.g[i]

        s.rate[i], s.fresh[i] = rate, s.g[i]


OPTIMIZER = Optimizer(
    id="adagrad",
    update=update,
    order=60,
    params=(LR, EPS.but(default=1e-10)),
    state={"r": "r_{#}"},
    equation=(
        r"<r> = <r-> + <g>^2",
        r"<x> = <x-> - \rate{\frac{<lr>}{\sqrt{<r>} + <eps>}} \cdot \fresh{<g>}",
    ),
    text={
        "en": {"name": "AdaGrad"},
        "zh": {"name": "AdaGrad"},
    },
)
