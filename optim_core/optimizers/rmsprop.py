"""RMSprop: divide each axis by the root of its recent squared gradients."""

from math import sqrt

from optim_core.engine.lanes import Lanes
from optim_core.optimizer import Optimizer
from optim_core.parameter import EPS, LR, RHO


def update(s: Lanes) -> None:
    for i in range(s.size):
        s.r[i] = s.rho[i] * s.r[i] + (1 - s.rho[i]) * s.g[i] ** 2
        root = sqrt(s.r[i]) + s.eps[i]
        carried = s.momentum[i] * s.v[i]
        s.v[i] = carried + s.g[i] / root
        s.x[i] -= s.lr[i] * s.v[i]

        s.rate[i], s.carried[i], s.fresh[i] = s.lr[i] / root, carried * root, s.g[i]


OPTIMIZER = Optimizer(
    id="rmsprop",
    update=update,
    order=80,
    params=(LR, RHO.but(at_most=1), EPS, RHO.but(name="momentum", symbol="μ", default=0.0)),
    state={"r": "r_{#}", "v": "v_{#}"},
    equation=(
        r"<r> = <rho> \cdot <r-> + (1 - <rho>) \cdot <g>^2",
        r"<v> = \carried{<momentum> \cdot <v->} + \frac{\fresh{<g>}}{\rate{\sqrt{<r>} + <eps>}}",
        r"<x> = <x-> - \rate{<lr>} \cdot <v>",
    ),
    text={
        "en": {"name": "RMSprop"},
        "zh": {"name": "RMSprop"},
    },
)
