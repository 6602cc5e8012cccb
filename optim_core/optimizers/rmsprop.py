"""RMSprop: divide each axis by the root of its recent squared gradients."""

from math import sqrt

from optim_core.engine.lanes import Lanes
from optim_core.optimizer import Optimizer
from optim_core.parameter import EPS, LR, RHO


def update(s: Lanes) -> None:
    for i in range(s.size):
        s.r[i] = s.rho[i] * s.r[i] + (1 - s.rho[i]) * s.g[i] ** 2
        root = sqrt(s.r[i]) + s.eps[i]
        carried = s.momentum[i] * s.v[i]
        s.v[i] = carried + s.g[i] / root
        s.x[i] -= s.lr[i] * s.v[i]

        s.rate[i], s.carried[i], s.fresh[i] = s.lr[i] / root, carried * root, s.g[i]


OPTIMIZER = Optimizer(
    id="rmsprop",
    update=update,
    order=80,
    params=(LR, RHO.but(at_most=1), EPS, RHO.but(name="momentum", symbol="μ", default=0.0)),
    state={"r": "r_{#}", "v": "v_{#}"},
    equation=(
        r"<r> = <rho> \cdot <r-> + (1 - <rho>) \cdot <g>^2",
        r"<v> = \carried{<momentum> \cdot <v->} + \frac{\fresh{<g>}}{\rate{\sqrt{<r>} + <eps>}}",
        r"<x> = <x-> - \rate{<lr>} \cdot <v>",
    ),
    scene={
        "surface": {"formula": "0.1x^2 + 2y^2", "window": [-6, 3, -3.2, 3.2]},
        "start": [-5, -2],
        "steps": 150,
        "runners": [
            {"optimizer": "rmsprop", "params": {"lr": 0.4}},
            {"optimizer": "adagrad", "params": {"lr": 2}},
        ],
    },
    text={
        "en": {
            "name": "RMSprop",
            "summary": "Divides each axis by the root mean square of its recent gradients.",
            "helps": (
                r"Steps are about $\eta$ long however small the gradient, so it crosses "
                "plateaus and leaves saddles quickly."
            ),
            "fails": (
                "At a constant rate it never settles. At a minimum the divisor fades until the "
                r"point is unstable, and it ends swinging by $\eta/2$ to each side."
            ),
            "frameworks": (
                r"PyTorch adds $\epsilon$ outside the root, as here, and calls $\rho$ `alpha`, "
                "with a default of 0.99. Keras, optax and Dive into Deep Learning add it "
                "inside; Keras and optax default to 0.9."
            ),
            "mistakes": (
                "- RMSprop is not AdaDelta: it keeps a rate, and no average of past steps.\n"
                r"- $\rho$ fades the squared gradients. It is not momentum."
            ),
            "paper": (
                "Tieleman and Hinton (2012), Neural Networks for Machine Learning, lecture 6.5"
            ),
        },
        "zh": {
            "name": "RMSprop",
            "summary": "每个坐标轴都除以它近期梯度的均方根。",
            "helps": r"无论梯度多小，步长都约为 $\eta$，所以能很快穿过平坦区域、离开鞍点。",
            "fails": (
                "学习率不变时它永远停不下来。到达极小值后分母不断衰减，直到该点失稳，最终以 "
                r"$\eta/2$ 的幅度来回摆动。"
            ),
            "frameworks": (
                r"PyTorch 与这里一样把 $\epsilon$ 加在根号外，并把 $\rho$ 叫作 `alpha`，默认 "
                "0.99。Keras、optax 和《动手学深度学习》加在根号内；Keras 和 optax 默认 0.9。"
            ),
            "mistakes": (
                "- RMSprop 不是 AdaDelta：它保留学习率，也没有历史步长的平均。\n"
                r"- $\rho$ 是梯度平方的衰减率，不是动量。"
            ),
        },
    },
)
