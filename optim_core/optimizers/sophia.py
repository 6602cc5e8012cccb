"""Sophia: momentum divided by the curvature along each axis, then clipped.

The paper estimates the Hessian's diagonal every few steps. Here it is exact, at every step.
"""

from optim_core.engine.lanes import Lanes
from optim_core.optimizer import Optimizer
from optim_core.parameter import BETA1, BETA2, EPS, LR, Parameter


def update(s: Lanes) -> None:
    for i in range(s.size):
        carried, fresh = s.beta1[i] * s.m[i], (1 - s.beta1[i]) * s.g[i]
        s.m[i] = carried + fresh
        s.c[i] = s.beta2[i] * s.c[i] + (1 - s.beta2[i]) * s.h[i]
        # Dividing by at least |m| clips the quotient to [-1, 1].
        rate = s.lr[i] / max(s.gamma[i] * s.c[i], s.eps[i], abs(s.m[i]))
        s.x[i] -= rate * s.m[i]

        s.rate[i], s.carried[i], s.fresh[i], s.diagonal[i] = rate, carried, fresh, s.h[i]


OPTIMIZER = Optimizer(
    id="sophia",
    update=update,
    order=160,
    params=(
        LR,
        BETA1.but(default=0.96),
        BETA2.but(default=0.99),
        Parameter("gamma", "γ", 0.05, (1e-3, 10), "log", at_least=0),
        EPS.but(default=1e-12, above=0),
    ),
    uses_hessian=True,
    state={"m": "m_{#}", "c": "h_{#}"},
    notes={"diagonal": r"\operatorname{diag} H_{#}"},
    equation=(
        r"<m> = \carried{<beta1> \cdot <m->} + \fresh{(1 - <beta1>) \cdot <g>}",
        r"<c> = <beta2> \cdot <c-> + (1 - <beta2>) \cdot <diagonal>",
        r"<x> = <x-> - \rate{<lr>} \cdot \operatorname{clip}"
        r"\left(\frac{<m>}{\rate{\max(<gamma> \cdot <c>, <eps>)}}, 1\right)",
    ),
    text={
        "en": {"name": "Sophia"},
        "zh": {"name": "Sophia"},
    },
)
