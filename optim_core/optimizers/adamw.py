"""AdamW: Adam, with a pull towards the origin that the per-axis scaling does not touch."""

from math import sqrt

from optim_core.engine.lanes import Lanes
from optim_core.optimizer import Optimizer
from optim_core.parameter import BETA1, BETA2, EPS, LR, WEIGHT_DECAY


def update(s: Lanes) -> None:
    for i in range(s.size):
        beta1, beta2 = s.beta1[i], s.beta2[i]
        carried, fresh = beta1 * s.m[i], (1 - beta1) * s.g[i]
        s.m[i] = carried + fresh
        s.v[i] = beta2 * s.v[i] + (1 - beta2) * s.g[i] ** 2
        s.bias1[i] = beta1 * s.bias1[i] + (1 - beta1)  # 1 - beta1^t
        s.bias2[i] = beta2 * s.bias2[i] + (1 - beta2)
        root = sqrt(s.v[i] / s.bias2[i]) + s.eps[i]
        decay = -s.lr[i] * s.weight_decay[i] * s.x[i]
        s.x[i] += decay - s.lr[i] * s.m[i] / (s.bias1[i] * root)

        s.rate[i], s.decay[i] = s.lr[i] / root, decay
        s.carried[i], s.fresh[i] = carried / s.bias1[i], fresh / s.bias1[i]


OPTIMIZER = Optimizer(
    id="adamw",
    update=update,
    order=120,
    params=(LR, BETA1, BETA2, EPS, WEIGHT_DECAY.but(default=0.01)),
    state={"m": "m_{#}", "v": "v_{#}", "bias1": r"1 - \beta_1^{#}", "bias2": r"1 - \beta_2^{#}"},
    equation=(
        r"<m> = \carried{<beta1> \cdot <m->} + \fresh{(1 - <beta1>) \cdot <g>}",
        r"<v> = <beta2> \cdot <v-> + (1 - <beta2>) \cdot <g>^2",
        r"<x> = <x-> - \decay{<lr> \cdot <weight_decay> \cdot <x->}"
        r" - \rate{\frac{<lr>}{\sqrt{\frac{<v>}{<bias2>}} + <eps>}} \cdot \frac{<m>}{<bias1>}",
    ),
    text={
        "en": {"name": "AdamW"},
        "zh": {"name": "AdamW"},
    },
)
