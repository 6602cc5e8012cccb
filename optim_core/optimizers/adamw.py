"""AdamW: Adam, with a pull towards the origin that the per-axis scaling does not touch."""

from math import sqrt

from optim_core.engine.lanes import Lanes
from optim_core.moments import AVERAGES, BIASES, MOMENTS, advance_biases, average
from optim_core.optimizer import Optimizer
from optim_core.parameter import BETA1, BETA2, EPS, LR, WEIGHT_DECAY


def update(s: Lanes) -> None:
    for i in range(s.settings):
        advance_biases(s, i)
    for i in range(s.size):
        carried, fresh = average(s, i)
        root = sqrt(s.v[i] * (1 / s.bias2[i])) + s.eps[i]
        decay = -s.lr[i] * s.weight_decay[i] * s.x[i]
        s.x[i] += decay - s.lr[i] * s.m[i] / (s.bias1[i] * root)

        s.rate[i], s.decay[i] = s.lr[i] / root, decay
        s.carried[i], s.fresh[i] = carried / s.bias1[i], fresh / s.bias1[i]


OPTIMIZER = Optimizer(
    id="adamw",
    update=update,
    order=120,
    params=(LR, BETA1, BETA2, EPS, WEIGHT_DECAY.but(default=0.01)),
    state=MOMENTS | BIASES,
    clocks=("bias1", "bias2"),
    equation=(
        *AVERAGES,
        r"<x> = <x-> - \decay{<lr> \cdot <weight_decay> \cdot <x->}"
        r" - \rate{\frac{<lr>}{\sqrt{\frac{<v>}{<bias2>}} + <eps>}} \cdot \frac{<m>}{<bias1>}",
    ),
    scene={
        "surface": {"formula": "(x - 4)^2/4 + (y - 3)^2", "window": [-2, 6, -1.5, 4.5]},
        "start": [-1, 0.5],
        "steps": 300,
        "runners": [
            {"optimizer": "adamw", "params": {"lr": 0.1, "weight_decay": 0.5}},
            {"optimizer": "adam", "params": {"lr": 0.1}},
        ],
    },
    text={
        "en": {
            "name": "AdamW",
            "summary": (
                "Adam, with a pull towards the origin that the scaling of the axes does not touch."
            ),
            "helps": (
                r"Every weight decays by the same share, $\eta\lambda$ a step, whatever its "
                "gradients have been."
            ),
            "fails": (
                "It does not minimize the loss that is drawn: the decay holds it on the "
                r"origin's side of the minimum, and it cannot rest beyond $1/\lambda$ on any "
                "axis."
            ),
            "frameworks": (
                "PyTorch, Keras and optax all multiply the decay by the rate, as here. Their "
                r"default $\lambda$ is 0.01, 0.004 and 0.0001."
            ),
            "mistakes": (
                "With Adam, an L2 penalty is not weight decay: the penalty's gradient gets "
                r"divided by $\sqrt{v}$, and the decay does not."
            ),
            "paper": "Loshchilov and Hutter (2019), Decoupled weight decay regularization",
        },
        "zh": {
            "name": "AdamW",
            "summary": "在 Adam 之外加一个指向原点的拉力，这个拉力不经过逐轴缩放。",
            "helps": r"无论历史梯度如何，每个权重每步都按同样的比例 $\eta\lambda$ 衰减。",
            "fails": (
                "它最小化的并不是图上的损失：权重衰减把它拉向极小值靠近原点的一侧，每个坐标都不"
                r"可能停在 $1/\lambda$ 之外。"
            ),
            "frameworks": (
                "PyTorch、Keras 和 optax 与这里一样，都把衰减系数乘以学习率。它们默认的 "
                r"$\lambda$ 分别是 0.01、0.004 和 0.0001。"
            ),
            "mistakes": (
                r"对 Adam 而言，L2 正则化不等于权重衰减：正则项的梯度会被 $\sqrt{v}$ 除，权重衰"
                "减则不会。"
            ),
        },
    },
)
