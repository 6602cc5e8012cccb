"""Nesterov momentum, in PyTorch's form: the stored position is the look-ahead point.

The textbook's iterate lies lr * rho * v behind it.
"""

from optim_core.engine.lanes import Lanes
from optim_core.optimizer import Optimizer
from optim_core.parameter import LR, RHO


def update(s: Lanes) -> None:
    for i in range(s.size):
        before = s.v[i]
        s.v[i] = s.rho[i] * before + s.g[i]
        s.x[i] -= s.lr[i] * (s.g[i] + s.rho[i] * s.v[i])

        s.rate[i], s.look_ahead[i] = s.lr[i], -s.lr[i] * s.rho[i] * before
        s.carried[i], s.fresh[i] = s.rho[i] ** 2 * before, (1 + s.rho[i]) * s.g[i]


OPTIMIZER = Optimizer(
    id="nesterov",
    update=update,
    order=30,
    params=(LR, RHO),
    state={"v": "v_{#}"},
    notes={"look_ahead": r"-\eta \rho v_{t-1}"},
    stability=lambda params: 2 * (1 + params["rho"]) / (1 + 2 * params["rho"]),
    equation=(
        r"<v> = \carried{<rho> \cdot <v->} + \fresh{<g>}",
        r"<x> = <x-> - \rate{<lr>} \cdot (\fresh{<g>} + <rho> \cdot <v>)",
    ),
    text={
        "en": {"name": "Nesterov"},
        "zh": {"name": "Nesterov 动量"},
    },
)
