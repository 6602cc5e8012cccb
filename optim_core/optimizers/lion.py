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
    scene={
        "surface": {"formula": "0.1x^2 + 2y^2", "window": [-6, 3, -3.2, 3.2]},
        "start": [-5, -2],
        "steps": 300,
        "runners": [
            {"optimizer": "lion", "params": {"lr": 0.1, "beta2": 0.9}},
            {
                "optimizer": "lion",
                "params": {"lr": 0.1, "beta2": 0.9},
                "schedule": "cosine",
                "label": "Lion, η → 0",
            },
        ],
    },
    text={
        "en": {
            "name": "Lion",
            "summary": (
                "Moves every axis by exactly the rate, in the direction that momentum and "
                "gradient vote for."
            ),
            "helps": (
                "It ignores the size of the gradient, so neither plateaus nor cliffs change "
                "its pace. It stores one vector to Adam's two."
            ),
            "fails": (
                "It moves only along diagonals, and cannot stop until a schedule takes the "
                "rate to zero."
            ),
            "frameworks": (
                "Keras and optax have the same update, but optax decays the weights by default "
                r"($\lambda = 0.001$). `torch.optim` has no Lion."
            ),
            "paper": "Chen et al. (2023), Symbolic discovery of optimization algorithms",
        },
        "zh": {
            "name": "Lion",
            "summary": "每个坐标轴都恰好移动一个学习率，方向由动量和梯度共同决定。",
            "helps": (
                "不理会梯度的大小，平坦区域和悬崖都不会改变它的步速。只保存一个向量，而 Adam 要"
                "两个。"
            ),
            "fails": "只能沿对角线方向移动；除非用调度把学习率降到零，否则停不下来。",
            "frameworks": (
                "Keras 和 optax 的更新公式与这里相同，但 optax 默认带权重衰减（"
                r"$\lambda = 0.001$）。`torch.optim` 没有 Lion。"
            ),
        },
    },
)
