"""Adam: momentum on the gradient, divided as in RMSprop, both corrected for starting at 0."""

from math import sqrt

from optim_core.engine.lanes import Lanes
from optim_core.moments import AVERAGES, BIASES, MOMENTS, advance_biases, average
from optim_core.optimizer import Optimizer
from optim_core.parameter import BETA1, BETA2, EPS, LR, Parameter


def update(s: Lanes) -> None:
    for i in range(s.settings):
        advance_biases(s, i)
        s.bias1[i] = s.bias1[i] if s.bias_correction[i] else 1.0
        s.bias2[i] = s.bias2[i] if s.bias_correction[i] else 1.0
    for i in range(s.size):
        carried, fresh = average(s, i)
        root = sqrt(s.v[i] * (1 / s.bias2[i])) + s.eps[i]
        s.x[i] -= s.lr[i] * s.m[i] / (s.bias1[i] * root)

        s.rate[i] = s.lr[i] / root
        s.carried[i], s.fresh[i] = carried / s.bias1[i], fresh / s.bias1[i]


OPTIMIZER = Optimizer(
    id="adam",
    update=update,
    order=90,
    params=(LR, BETA1, BETA2, EPS, Parameter("bias_correction", "", 1, (0, 1), "switch")),
    state=MOMENTS | BIASES,
    clocks=("bias1", "bias2"),
    equation=(
        *AVERAGES,
        r"<x> = <x-> - \rate{\frac{<lr>}{\sqrt{\frac{<v>}{<bias2>}} + <eps>}}"
        r" \cdot \frac{<m>}{<bias1>}",
    ),
    scene={
        "surface": {"formula": "0.1x^2 + 2y^2", "window": [-6, 3, -3.2, 3.2]},
        "start": [-5, -2],
        "steps": 200,
        "runners": [
            {"optimizer": "adam", "params": {"lr": 0.3}},
            {"optimizer": "momentum", "params": {"lr": 0.08}},
            {"optimizer": "rmsprop", "params": {"lr": 0.1}},
        ],
    },
    text={
        "en": {
            "name": "Adam",
            "summary": (
                "Momentum on the gradient, divided as in RMSprop, with both averages corrected "
                "for starting at 0."
            ),
            "helps": (
                r"The step is about $\eta$ at any scale of the loss, so one rate works on many "
                "problems. It averages noise and crosses plateaus."
            ),
            "fails": (
                "It rings like momentum, and at a constant rate it can leave a minimum again "
                "once $v$ has faded. Its scaling follows the axes, not the valley."
            ),
            "frameworks": (
                r"PyTorch, optax and Dive into Deep Learning add $\epsilon$ to the corrected "
                r"root, as here. Keras adds it to $\sqrt{v}$ before the correction, so it "
                "counts for more in early steps."
            ),
            "mistakes": (
                "- $t$ starts at 1. With $t = 0$ the correction divides by zero.\n"
                "- Adam is momentum plus RMSprop. Its first moment averages $g$, not $g^2$.\n"
                "- Without the correction the first step is 3.16 times too long at the default "
                r"$\beta$s, not too short."
                "\n"
                "- It is not always best, and a ranking in two dimensions says nothing about "
                "generalization."
            ),
            "paper": "Kingma and Ba (2015), Adam: a method for stochastic optimization",
        },
        "zh": {
            "name": "Adam",
            "summary": "对梯度取动量，再像 RMSprop 那样相除，并修正两个平均值从 0 开始带来的偏差。",
            "helps": (
                r"无论损失的尺度如何，步长都约为 $\eta$，同一个学习率适用于很多问题。它能平滑噪"
                "声、穿过平坦区域。"
            ),
            "fails": (
                "会像动量法一样振荡；学习率不变时，$v$ 衰减之后还可能再次离开极小值。它的缩放只"
                "沿坐标轴，不随山谷的方向。"
            ),
            "frameworks": (
                r"PyTorch、optax 和《动手学深度学习》与这里一样，把 $\epsilon$ 加在修正后的平方"
                r"根上。Keras 在修正之前就加到 $\sqrt{v}$ 上，所以最初几步 $\epsilon$ 的作用更"
                "大。"
            ),
            "mistakes": (
                "- $t$ 从 1 开始。$t = 0$ 会使偏差修正除以零。\n"
                "- Adam 是动量法加 RMSprop。一阶矩平均的是 $g$，不是 $g^2$。\n"
                r"- 不做偏差修正时，在默认的 $\beta$ 下第一步是正常的 3.16 倍，是偏大而不是偏"
                "小。\n"
                "- 它并不总是最好的，二维曲面上的名次也说明不了泛化能力。"
            ),
        },
    },
)
