"""Momentum: step along a velocity that sums the gradients and slowly forgets them."""

from optim_core.engine.lanes import Lanes
from optim_core.optimizer import Optimizer
from optim_core.parameter import LR, RHO


def update(s: Lanes) -> None:
    for i in range(s.size):
        carried = s.rho[i] * s.v[i]
        s.v[i] = carried + s.g[i]
        s.x[i] -= s.lr[i] * s.v[i]

        s.rate[i], s.carried[i], s.fresh[i] = s.lr[i], carried, s.g[i]


OPTIMIZER = Optimizer(
    id="momentum",
    update=update,
    order=20,
    params=(LR, RHO),
    state={"v": "v_{#}"},
    stability=lambda params: 2 * (1 + params["rho"]),
    equation=(
        r"<v> = \carried{<rho> \cdot <v->} + \fresh{<g>}",
        r"<x> = <x-> - \rate{<lr>} \cdot <v>",
    ),
    text={
        "en": {"name": "Momentum"},
        "zh": {"name": "动量法"},
    },
)
