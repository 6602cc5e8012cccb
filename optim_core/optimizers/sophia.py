"""Sophia: momentum divided by the curvature along each axis, then clipped.

The paper estimates the Hessian's diagonal every few steps. Here it is exact, at every step.
"""

from optim_core.engine.lanes import Lanes
from optim_core.optimizer import Optimizer
from optim_core.parameter import BETA1, BETA2, EPS, LR, Parameter


def update(s: Lanes) -> None:
    for i in range(s.size):
        carried, fresh = s.beta1[i] * s.m[i], (1 - s.beta1[i]) * s.g[i]
        s.m[i] = carried + fresh
        s.c[i] = s.beta2[i] * s.c[i] + (1 - s.beta2[i]) * s.h[i]
        # Dividing by at least |m| clips the quotient to [-1, 1].
        rate = s.lr[i] / max(s.gamma[i] * s.c[i], s.eps[i], abs(s.m[i]))
        s.x[i] -= rate * s.m[i]

        s.rate[i], s.carried[i], s.fresh[i], s.diagonal[i] = rate, carried, fresh, s.h[i]


OPTIMIZER = Optimizer(
    id="sophia",
    update=update,
    order=160,
    params=(
        LR,
        BETA1.but(default=0.96),
        BETA2.but(default=0.99),
        Parameter("gamma", "γ", 0.05, (1e-3, 10), "log", at_least=0),
        EPS.but(default=1e-12, above=0),
    ),
    uses_hessian=True,
    state={"m": "m_{#}", "c": "h_{#}"},
    notes={"diagonal": r"\operatorname{diag} H_{#}"},
    equation=(
        r"<m> = \carried{<beta1> \cdot <m->} + \fresh{(1 - <beta1>) \cdot <g>}",
        r"<c> = <beta2> \cdot <c-> + (1 - <beta2>) \cdot <diagonal>",
        r"<x> = <x-> - \rate{<lr>} \cdot \operatorname{clip}"
        r"\left(\frac{<m>}{\rate{\max(<gamma> \cdot <c>, <eps>)}}, 1\right)",
    ),
    scene={
        "surface": {"id": "ellipse", "params": {"kappa": 1000}},
        "start": [-5, 2],
        "steps": 400,
        "runners": [
            {
                "optimizer": "sophia",
                "params": {"lr": 0.05, "beta1": 0.8, "beta2": 0.9, "gamma": 0.5},
            },
            {"optimizer": "momentum", "params": {"lr": 0.4}},
        ],
    },
    text={
        "en": {
            "name": "Sophia",
            "summary": "Divides momentum by the curvature along each axis, and clips the result.",
            "helps": (
                "Steep and shallow axes advance at the same pace. Where the curvature is tiny "
                r"or negative, the clip keeps each axis's step to $\eta$."
            ),
            "fails": (
                "It sees only the Hessian's diagonal, so it misjudges a slanted valley. While "
                "it clips, it acts like Lion and overshoots."
            ),
            "frameworks": (
                "The paper and `optax.contrib` estimate the diagonal at random, every 10 "
                "steps. Here it is exact at every step, on the step's mini-batch and without "
                "the simulated noise. PyTorch and Keras have no Sophia."
            ),
            "paper": (
                "Liu, Li, Hall, Liang and Ma (2024), Sophia: a scalable stochastic "
                "second-order optimizer for language model pre-training"
            ),
        },
        "zh": {
            "name": "Sophia",
            "summary": "用每个坐标轴方向的曲率去除动量，再对结果做裁剪。",
            "helps": (
                "陡峭和平缓的坐标轴以同样的速度前进。曲率很小或为负时，裁剪使每个轴的步长不超"
                r"过 $\eta$。"
            ),
            "fails": (
                "只看海森矩阵的对角线，会误判倾斜的山谷。裁剪起作用时，它的行为像 Lion，容易冲"
                "过头。"
            ),
            "frameworks": (
                "原论文和 `optax.contrib` 每 10 步随机估计一次对角线。这里每步都在本步的小批量"
                "上精确计算，不含模拟噪声。PyTorch 和 Keras 没有 Sophia。"
            ),
        },
    },
)
