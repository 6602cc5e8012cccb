"""Lion: every axis moves by exactly lr, in the direction that momentum and gradient vote for."""

from math import copysign

from optim_core.engine.lanes import Lanes
from optim_core.optimizer import Optimizer
from optim_core.parameter import BETA1, BETA2, LR, WEIGHT_DECAY


def update(s: Lanes) -> None:
    for i in range(s.size):
        carried, fresh = s.beta1[i] * s.m[i], (1 - s.beta1[i]) * s.g[i]
        c = carried + fresh
        sign = copysign(1.0, c) if abs(c) > 0 else c
        decay = -s.lr[i] * s.weight_decay[i] * s.x[i]
        s.x[i] += decay - s.lr[i] * sign
        s.m[i] = s.beta2[i] * s.m[i] + (1 - s.beta2[i]) * s.g[i]

        s.rate[i], s.decay[i], s.c[i] = s.lr[i] / abs(c) if c else 0.0, decay, c
        s.carried[i], s.fresh[i] = carried, fresh


OPTIMIZER = Optimizer(
    id="lion",
    update=update,
    order=150,
    params=(LR, BETA1, BETA2.but(default=0.99), WEIGHT_DECAY),
    state={"m": "m_{#}"},
    notes={"c": "c_{#}"},
    equation=(
        r"<c> = \carried{<beta1> \cdot <m->} + \fresh{(1 - <beta1>) \cdot <g>}",
        r"<x> = <x-> - \decay{<lr> \cdot <weight_decay> \cdot <x->}"
        r" - \rate{<lr>} \cdot \operatorname{sign}(<c>)",
        r"<m> = <beta2> \cdot <m-> + (1 - <beta2>) \cdot <g>",
    ),
    text={
        "en": {"name": "Lion"},
        "zh": {"name": "Lion"},
    },
)
