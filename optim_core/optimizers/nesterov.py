"""Nesterov momentum, in PyTorch's form: the stored position is the look-ahead point.

The textbook's iterate lies lr * rho * v behind it.
"""

from optim_core.engine.lanes import Lanes
from optim_core.optimizer import Optimizer
from optim_core.parameter import LR, RHO


def update(s: Lanes) -> None:
    for i in range(s.size):
        before = s.v[i]
        s.v[i] = s.rho[i] * before + s.g[i]
        s.x[i] -= s.lr[i] * (s.g[i] + s.rho[i] * s.v[i])

        s.rate[i], s.look_ahead[i] = s.lr[i], -s.lr[i] * s.rho[i] * before
        s.carried[i], s.fresh[i] = s.rho[i] ** 2 * before, (1 + s.rho[i]) * s.g[i]


OPTIMIZER = Optimizer(
    id="nesterov",
    update=update,
    order=30,
    params=(LR, RHO),
    state={"v": "v_{#}"},
    notes={"look_ahead": r"-\eta \rho v_{t-1}"},
    stability=lambda params: 2 * (1 + params["rho"]) / (1 + 2 * params["rho"]),
    equation=(
        r"<v> = \carried{<rho> \cdot <v->} + \fresh{<g>}",
        r"<x> = <x-> - \rate{<lr>} \cdot (\fresh{<g>} + <rho> \cdot <v>)",
    ),
    scene={
        "surface": {"formula": "0.1x^2 + 2y^2", "window": [-6, 3, -3.2, 3.2]},
        "start": [-5, -2],
        "steps": 150,
        "runners": [
            {"optimizer": "momentum", "params": {"lr": 0.08}},
            {"optimizer": "nesterov", "params": {"lr": 0.08}},
        ],
    },
    text={
        "en": {
            "name": "Nesterov",
            "summary": "Momentum that takes the gradient where the velocity is about to carry it.",
            "helps": (
                "It sees the far wall coming and brakes, so it rings less than momentum at the "
                "same settings."
            ),
            "fails": (
                r"It is less stable: it needs $\eta\lambda_{\max} < 2(1+\rho)/(1+2\rho)$. At "
                r"$\rho = 0.9$ that is 1.36, against 3.8 for momentum."
            ),
            "frameworks": (
                "PyTorch, Keras and optax store the look-ahead point, as here, so their path "
                r"differs from the textbook's by $\eta\rho v$. The textbook form is a starter "
                "for your own rule."
            ),
            "mistakes": (
                r"- The look-ahead point is $x - \eta\rho v$, with a minus sign and the rate."
                "\n"
                "- Positive curvature brakes it. The correction is not an extra push."
            ),
            "paper": (
                "Nesterov (1983), A method of solving a convex programming problem with "
                "convergence rate O(1/k²)"
            ),
        },
        "zh": {
            "name": "Nesterov 动量",
            "summary": "先按速度“向前看”一步，再在那里计算梯度的动量法。",
            "helps": "能提前看到对面的坡并刹车，同样的参数下振荡比动量法小。",
            "fails": (
                r"稳定范围更小：要求 $\eta\lambda_{\max} < 2(1+\rho)/(1+2\rho)$。$\rho = 0.9$ 时"
                "上限是 1.36，而动量法是 3.8。"
            ),
            "frameworks": (
                "PyTorch、Keras 和 optax 与这里一样保存的是前瞻点，因此路径与教科书的写法相差 "
                r"$\eta\rho v$。教科书写法可在自定义规则的模板中找到。"
            ),
            "mistakes": (
                r"- 前瞻点是 $x - \eta\rho v$：是减号，而且带学习率。"
                "\n"
                "- 正曲率起的是刹车作用，修正项并不是额外的推力。"
            ),
        },
    },
)
