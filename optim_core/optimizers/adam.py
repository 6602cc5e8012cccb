"""Adam: momentum on the gradient, divided as in RMSprop, both corrected for starting at 0."""

from math import sqrt

from optim_core.engine.lanes import Lanes
from optim_core.optimizer import Optimizer
from optim_core.parameter import BETA1, BETA2, EPS, LR, Parameter


def update(s: Lanes) -> None:
    for i in range(s.size):
        beta1, beta2 = s.beta1[i], s.beta2[i]
        carried, fresh = beta1 * s.m[i], (1 - beta1) * s.g[i]
        s.m[i] = carried + fresh
        s.v[i] = beta2 * s.v[i] + (1 - beta2) * s.g[i] ** 2
        corrected = s.bias_correction[i]
        s.bias1[i] = beta1 * s.bias1[i] + (1 - beta1) if corrected else 1.0  # 1 - beta1^t
        s.bias2[i] = beta2 * s.bias2[i] + (1 - beta2) if corrected else 1.0
        root = sqrt(s.v[i] / s.bias2[i]) + s.eps[i]
        s.x[i] -= s.lr[i] * s.m[i] / (s.bias1[i] * root)

        s.rate[i] = s.lr[i] / root
        s.carried[i], s.fresh[i] = carried / s.bias1[i], fresh / s.bias1[i]


OPTIMIZER = Optimizer(
    id="adam",
    update=update,
    order=90,
    params=(LR, BETA1, BETA2, EPS, Parameter("bias_correction", "", 1, (0, 1), "switch")),
    state={"m": "m_{#}", "v": "v_{#}", "bias1": r"1 - \beta_1^{#}", "bias2": r"1 - \beta_2^{#}"},
    equation=(
        r"<m> = \carried{<beta1> \cdot <m->} + \fresh{(1 - <beta1>) \cdot <g>}",
        r"<v> = <beta2> \cdot <v-> + (1 - <beta2>) \cdot <g>^2",
        r"<x> = <x-> - \rate{\frac{<lr>}{\sqrt{\frac{<v>}{<bias2>}} + <eps>}} \cdot \frac{<m>}{<bias1>}",
    ),
    text={
        "en": {"name": "Adam"},
        "zh": {"name": "Adam"},
    },
)
