"""Adamax: Adam, with a fading maximum of |g| in place of the root mean square."""

from optim_core.engine.lanes import Lanes
from optim_core.optimizer import Optimizer
from optim_core.parameter import BETA1, BETA2, EPS, LR


def update(s: Lanes) -> None:
    for i in range(s.settings):
        s.bias1[i] = s.beta1[i] * s.bias1[i] + (1 - s.beta1[i])  # 1 - beta1^t
    for i in range(s.size):
        carried, fresh = s.beta1[i] * s.m[i], (1 - s.beta1[i]) * s.g[i]
        s.m[i] = carried + fresh
        s.u[i] = max(s.beta2[i] * s.u[i], abs(s.g[i]) + s.eps[i])
        s.x[i] -= s.lr[i] * s.m[i] / (s.bias1[i] * s.u[i])

        s.rate[i] = s.lr[i] / s.u[i]
        s.carried[i], s.fresh[i] = carried / s.bias1[i], fresh / s.bias1[i]


OPTIMIZER = Optimizer(
    id="adamax",
    update=update,
    order=100,
    params=(LR, BETA1, BETA2, EPS),
    state={"m": "m_{#}", "u": "u_{#}", "bias1": r"1 - \beta_1^{#}"},
    clocks=("bias1",),
    equation=(
        r"<m> = \carried{<beta1> \cdot <m->} + \fresh{(1 - <beta1>) \cdot <g>}",
        r"<u> = \max(<beta2> \cdot <u->, |<g>| + <eps>)",
        r"<x> = <x-> - \rate{\frac{<lr>}{<u>}} \cdot \frac{<m>}{<bias1>}",
    ),
    scene={
        "surface": {"formula": "0.1x^2 + 2y^2", "window": [-6, 3, -3.2, 3.2]},
        "start": [-5, -2],
        "steps": 200,
        "runners": [
            {"optimizer": "adamax", "params": {"lr": 0.3}},
            {"optimizer": "adam", "params": {"lr": 0.3}},
        ],
    },
    text={
        "en": {
            "name": "Adamax",
            "summary": (
                "Adam, dividing by a fading maximum of $|g|$ in place of the root mean square."
            ),
            "helps": (
                "A sudden large gradient raises the divisor at once, so steps stay within "
                r"about $\eta$. The divisor needs no bias correction."
            ),
            "fails": (
                r"One steep place keeps its steps short for about $1/(1-\beta_2)$ steps "
                "afterwards."
            ),
            "frameworks": (
                r"PyTorch and optax add $\epsilon$ to $|g|$ inside the maximum, as here. Keras "
                "adds it afterwards, and the paper has none."
            ),
            "paper": (
                "Kingma and Ba (2015), Adam: a method for stochastic optimization, section 7.1"
            ),
        },
        "zh": {
            "name": "Adamax",
            "summary": "把 Adam 的均方根换成 $|g|$ 的衰减最大值。",
            "helps": (
                r"突然出现的大梯度会立刻抬高分母，步长因此大致不超过 $\eta$。分母不需要偏差修"
                "正。"
            ),
            "fails": r"经过一处陡坡之后，约 $1/(1-\beta_2)$ 步之内步长都会偏小。",
            "frameworks": (
                r"PyTorch 和 optax 与这里一样，在取最大值之前把 $\epsilon$ 加到 $|g|$ 上。Keras "
                r"在之后才加，原论文没有 $\epsilon$。"
            ),
        },
    },
)
