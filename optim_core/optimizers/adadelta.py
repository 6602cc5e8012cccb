"""AdaDelta: scale each axis by the size of its recent steps over that of its recent gradients."""

from math import sqrt

from optim_core.engine.lanes import Lanes
from optim_core.optimizer import Optimizer
from optim_core.parameter import EPS, LR, RHO


def update(s: Lanes) -> None:
    for i in range(s.size):
        rho = s.rho[i]
        s.r[i] = rho * s.r[i] + (1 - rho) * s.g[i] ** 2
        scale = sqrt((s.u[i] + s.eps[i]) / (s.r[i] + s.eps[i]))
        delta = scale * s.g[i]
        s.u[i] = rho * s.u[i] + (1 - rho) * delta**2
        s.x[i] -= s.lr[i] * delta

        s.rate[i], s.fresh[i], s.delta[i] = s.lr[i] * scale, s.g[i], delta


OPTIMIZER = Optimizer(
    id="adadelta",
    update=update,
    order=70,
    params=(LR.but(default=1.0, slider=(1e-3, 1e3)), RHO.but(at_most=1), EPS.but(default=1e-6)),
    state={"r": "r_{#}", "u": "u_{#}"},
    notes={"delta": r"\Delta_{#}"},
    equation=(
        r"<r> = <rho> \cdot <r-> + (1 - <rho>) \cdot <g>^2",
        r"<delta> = \rate{\sqrt{\frac{<u-> + <eps>}{<r> + <eps>}}} \cdot \fresh{<g>}",
        r"<u> = <rho> \cdot <u-> + (1 - <rho>) \cdot <delta>^2",
        r"<x> = <x-> - \rate{<lr>} \cdot <delta>",
    ),
    text={
        "en": {"name": "AdaDelta"},
        "zh": {"name": "AdaDelta"},
    },
)
