"""AdaGrad: divide each axis by the root of all its squared gradients so far."""

from math import sqrt

from optim_core.engine.lanes import Lanes
from optim_core.optimizer import Optimizer
from optim_core.parameter import EPS, LR


def update(s: Lanes) -> None:
    for i in range(s.size):
        s.r[i] += s.g[i] ** 2
        rate = s.lr[i] / (sqrt(s.r[i]) + s.eps[i])
        s.x[i] -= rate * s.g[i]

        s.rate[i], s.fresh[i] = rate, s.g[i]


OPTIMIZER = Optimizer(
    id="adagrad",
    update=update,
    order=60,
    params=(LR, EPS.but(default=1e-10)),
    state={"r": "r_{#}"},
    equation=(
        r"<r> = <r-> + <g>^2",
        r"<x> = <x-> - \rate{\frac{<lr>}{\sqrt{<r>} + <eps>}} \cdot \fresh{<g>}",
    ),
    scene={
        "surface": {"formula": "0.1x^2 + 2y^2", "window": [-6, 3, -3.2, 3.2]},
        "start": [-5, -2],
        "steps": 100,
        "runners": [
            {"optimizer": "adagrad", "params": {"lr": 0.4}, "label": "η = 0.4"},
            {"optimizer": "adagrad", "params": {"lr": 2}, "label": "η = 2"},
            {"optimizer": "gd", "params": {"lr": 0.45}},
        ],
    },
    text={
        "en": {
            "name": "AdaGrad",
            "summary": "Divides each axis by the root of all its squared gradients so far.",
            "helps": (
                "When the axes have very different scales, or some gradients are rare: each "
                "axis gets its own rate."
            ),
            "fails": (
                "The sum only grows, so the steps only shrink, often too early. The gain is "
                "lost when the valley lies at an angle to the axes."
            ),
            "frameworks": (
                r"PyTorch adds $\epsilon$ outside the root, as here. Keras, optax and Dive into "
                "Deep Learning add it inside. Keras and optax also start the sum at 0.1."
            ),
            "mistakes": (
                "It sums $g^2$, not $g$, and divides by the root of the sum. It stores one "
                "vector, with an entry for each axis: neither the whole history nor one shared "
                "number."
            ),
            "paper": (
                "Duchi, Hazan and Singer (2011), Adaptive subgradient methods for online "
                "learning and stochastic optimization"
            ),
        },
        "zh": {
            "name": "AdaGrad",
            "summary": "每个坐标轴都除以它迄今所有梯度平方和的平方根。",
            "helps": "适合各坐标轴尺度悬殊或梯度稀疏的情形：每个轴都有自己的学习率。",
            "fails": (
                "累加和只增不减，步长越来越小，常常过早地慢下来。山谷与坐标轴斜交时，优势就消失了。"
            ),
            "frameworks": (
                r"PyTorch 与这里一样把 $\epsilon$ 加在根号外；Keras、optax 和《动手学深度学习》"
                "加在根号内。Keras 和 optax 的累加和还从 0.1 开始。"
            ),
            "mistakes": (
                "累加的是 $g^2$ 而不是 $g$，除的是累加和的平方根。它只保存一个向量，每个轴一个"
                "分量：既不是全部历史，也不是各轴共用的一个数。"
            ),
        },
    },
)
