"""AdaDelta: scale each axis by the size of its recent steps over that of its recent gradients."""

from math import sqrt

from optim_core.engine.lanes import Lanes
from optim_core.optimizer import Optimizer
from optim_core.parameter import EPS, LR, RHO


def update(s: Lanes) -> None:
    for i in range(s.size):
        rho = s.rho[i]
        s.r[i] = rho * s.r[i] + (1 - rho) * s.g[i] ** 2
        scale = sqrt((s.u[i] + s.eps[i]) / (s.r[i] + s.eps[i]))
        delta = scale * s.g[i]
        s.u[i] = rho * s.u[i] + (1 - rho) * delta**2
        s.x[i] -= s.lr[i] * delta

        s.rate[i], s.fresh[i], s.delta[i] = s.lr[i] * scale, s.g[i], delta


OPTIMIZER = Optimizer(
    id="adadelta",
    update=update,
    order=70,
    params=(LR.but(default=1.0, slider=(1e-3, 1e3)), RHO.but(at_most=1), EPS.but(default=1e-6)),
    state={"r": "r_{#}", "u": "u_{#}"},
    notes={"delta": r"\Delta_{#}"},
    equation=(
        r"<r> = <rho> \cdot <r-> + (1 - <rho>) \cdot <g>^2",
        r"<delta> = \rate{\sqrt{\frac{<u-> + <eps>}{<r> + <eps>}}} \cdot \fresh{<g>}",
        r"<u> = <rho> \cdot <u-> + (1 - <rho>) \cdot <delta>^2",
        r"<x> = <x-> - \rate{<lr>} \cdot <delta>",
    ),
    scene={
        "surface": {"formula": "0.1x^2 + 2y^2", "window": [-6, 3, -3.2, 3.2]},
        "start": [-5, -2],
        "steps": 300,
        "runners": [
            {"optimizer": "adadelta", "params": {"lr": 1, "eps": 1e-06}, "label": "ε = 1e-6"},
            {"optimizer": "adadelta", "params": {"lr": 1, "eps": 0.0001}, "label": "ε = 1e-4"},
            {"optimizer": "adadelta", "params": {"lr": 1, "eps": 0.01}, "label": "ε = 1e-2"},
        ],
    },
    text={
        "en": {
            "name": "AdaDelta",
            "summary": (
                "Scales each axis by the size of its recent steps over that of its recent "
                "gradients."
            ),
            "helps": (
                "Its steps hardly depend on the scale of the loss, and do not die away as "
                "AdaGrad's do."
            ),
            "fails": (
                r"Its first step is about $\sqrt{\epsilon/(1-\rho)}$, so it starts slowly. Near "
                "a minimum the steps can grow until it swings."
            ),
            "frameworks": (
                r"The paper and Dive into Deep Learning have no rate, which is $\eta = 1$, "
                r"PyTorch's default. Keras defaults to $\eta = 0.001$. All add $\epsilon$ "
                "inside both roots."
            ),
            "mistakes": (
                r"- It is not free of tuning: $\epsilon$ plays the part of the rate."
                "\n"
                "- It is not RMSprop, which has no average of past steps."
            ),
            "paper": "Zeiler (2012), ADADELTA: an adaptive learning rate method",
        },
        "zh": {
            "name": "AdaDelta",
            "summary": "每个坐标轴的缩放系数，是近期步长与近期梯度的均方根之比。",
            "helps": "步长几乎不受损失尺度的影响，也不会像 AdaGrad 那样逐渐消失。",
            "fails": (
                r"第一步的长度约为 $\sqrt{\epsilon/(1-\rho)}$，起步很慢。在极小值附近，步长可能"
                "不断增大直到来回振荡。"
            ),
            "frameworks": (
                r"原论文和《动手学深度学习》没有学习率，相当于 $\eta = 1$，这也是 PyTorch 的默认"
                r"值。Keras 默认 $\eta = 0.001$。各家都把 $\epsilon$ 加在两个根号内。"
            ),
            "mistakes": (
                r"- 它并非不用调参：$\epsilon$ 扮演了学习率的角色。"
                "\n"
                "- 它不是 RMSprop，后者没有历史步长的平均。"
            ),
        },
    },
)
