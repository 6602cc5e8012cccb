"""Nadam: Adam with Nesterov's look-ahead, and a momentum mu that grows from beta1/2 to beta1."""

from math import sqrt

from optim_core.engine.lanes import Lanes
from optim_core.moments import AVERAGES, MOMENTS, average
from optim_core.optimizer import Optimizer
from optim_core.parameter import BETA1, BETA2, EPS, LR, Parameter


def update(s: Lanes) -> None:
    if s.t == 1:
        for i in range(s.settings):
            s.fade[i] = s.faded[i] = 0.96 ** s.momentum_decay[i]
            s.product[i] = 1.0
    for i in range(s.settings):
        s.bias2[i] = s.beta2[i] * s.bias2[i] + (1 - s.beta2[i])  # 1 - beta2^t
        mu = s.beta1[i] * (1 - 0.5 * s.faded[i])
        s.faded[i] *= s.fade[i]
        mu_next = s.beta1[i] * (1 - 0.5 * s.faded[i])
        s.product[i] *= mu
        s.a[i] = (1 - mu) / (1 - s.product[i])
        s.b[i] = mu_next / (1 - s.product[i] * mu_next)
    for i in range(s.size):
        carried, fresh = average(s, i)
        root = sqrt(s.v[i] * (1 / s.bias2[i])) + s.eps[i]
        s.x[i] -= s.lr[i] * (s.a[i] * s.g[i] + s.b[i] * s.m[i]) / root

        s.rate[i] = s.lr[i] / root
        s.carried[i], s.fresh[i] = s.b[i] * carried, s.b[i] * fresh + s.a[i] * s.g[i]


OPTIMIZER = Optimizer(
    id="nadam",
    update=update,
    order=110,
    params=(
        LR,
        BETA1,
        BETA2,
        EPS,
        Parameter("momentum_decay", "ψ", 0.004, (1e-4, 1), "log", at_least=0),
    ),
    state={
        **MOMENTS,
        "bias2": r"1 - \beta_2^{#}",
        "fade": r"0.96^\psi",
        "faded": r"0.96^{(# + 1) \psi}",
        "product": r"\mu_1 \cdots \mu_{#}",
        "a": "a_{#}",
        "b": "b_{#}",
    },
    clocks=("bias2", "fade", "faded", "product", "a", "b"),
    equation=(
        *AVERAGES,
        r"<a> = \frac{1 - \mu_t}{1 - \mu_1 \cdots \mu_t},"
        r" \quad \mu_t = \beta_1 (1 - 0.96^{t \psi} / 2)",
        r"<b> = \frac{\mu_{t+1}}{1 - \mu_1 \cdots \mu_{t+1}}",
        r"<x> = <x-> - \rate{\frac{<lr>}{\sqrt{\frac{<v>}{<bias2>}} + <eps>}}"
        r" \cdot (\fresh{<a> \cdot <g>} + <b> \cdot <m>)",
    ),
    scene={
        "surface": {"formula": "0.1x^2 + 2y^2", "window": [-6, 3, -3.2, 3.2]},
        "start": [-5, -2],
        "steps": 200,
        "runners": [
            {"optimizer": "nadam", "params": {"lr": 0.3}},
            {"optimizer": "adam", "params": {"lr": 0.3}},
        ],
    },
    text={
        "en": {
            "name": "Nadam",
            "summary": "Adam with Nesterov's look-ahead, and a momentum that grows over time.",
            "helps": (
                "The newest gradient counts for more, so it turns sooner and overshoots less "
                "than Adam."
            ),
            "fails": (
                r"The momentum $\mu_t$ starts near $\beta_1/2$ and takes thousands of steps to "
                r"reach $\beta_1$, so a short run builds less speed along a valley."
            ),
            "frameworks": (
                r"This is PyTorch's form, with $\psi = 0.004$. Keras uses $\psi = 1$. Optax has "
                r"no schedule and keeps $\mu = \beta_1$. The three give different paths."
            ),
            "paper": "Dozat (2016), Incorporating Nesterov momentum into Adam",
        },
        "zh": {
            "name": "Nadam",
            "summary": "加入 Nesterov 前瞻的 Adam，动量随时间逐渐增大。",
            "helps": "最新的梯度权重更大，所以比 Adam 转向更早、过冲更小。",
            "fails": (
                r"动量 $\mu_t$ 从约 $\beta_1/2$ 起步，要几千步才接近 $\beta_1$，步数较少时沿谷底"
                "积累的速度较小。"
            ),
            "frameworks": (
                r"这里与 PyTorch 一致，$\psi = 0.004$。Keras 取 $\psi = 1$。optax 不调度动量，始"
                r"终取 $\mu = \beta_1$。三者的路径各不相同。"
            ),
        },
    },
)
