"""Adamax: Adam, with a fading maximum of |g| in place of the root mean square."""

from optim_core.engine.lanes import Lanes
from optim_core.optimizer import Optimizer
from optim_core.parameter import BETA1, BETA2, EPS, LR


def update(s: Lanes) -> None:
    for i in range(s.size):
        beta1 = s.beta1[i]
        carried, fresh = beta1 * s.m[i], (1 - beta1) * s.g[i]
        s.m[i] = carried + fresh
        s.u[i] = max(s.beta2[i] * s.u[i], abs(s.g[i]) + s.eps[i])
        s.bias1[i] = beta1 * s.bias1[i] + (1 - beta1)  # 1 - beta1^t
        s.x[i] -= s.lr[i] * s.m[i] / (s.bias1[i] * s.u[i])

        s.rate[i] = s.lr[i] / s.u[i]
        s.carried[i], s.fresh[i] = carried / s.bias1[i], fresh / s.bias1[i]


OPTIMIZER = Optimizer(
    id="adamax",
    update=update,
    order=100,
    params=(LR, BETA1, BETA2, EPS),
    state={"m": "m_{#}", "u": "u_{#}", "bias1": r"1 - \beta_1^{#}"},
    equation=(
        r"<m> = \carried{<beta1> \cdot <m->} + \fresh{(1 - <beta1>) \cdot <g>}",
        r"<u> = \max(<beta2> \cdot <u->, |<g>| + <eps>)",
        r"<x> = <x-> - \rate{\frac{<lr>}{<u>}} \cdot \frac{<m>}{<bias1>}",
    ),
    text={
        "en": {"name": "Adamax"},
        "zh": {"name": "Adamax"},
    },
)
