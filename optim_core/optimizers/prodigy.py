"""Prodigy: Adam, with its rate set by a growing estimate d of the distance to the minimum."""

from math import sqrt

from optim_core.engine.lanes import Lanes
from optim_core.optimizer import Optimizer
from optim_core.parameter import BETA1, BETA2, EPS, LR, Parameter


def update(s: Lanes) -> None:
    for i in range(s.size // 2):
        j = i + s.size // 2
        if s.t == 1:
            s.start[i], s.start[j], s.distance[i] = s.x[i], s.x[j], s.d0[i]
        beta1, beta2, d = s.beta1[i], s.beta2[i], s.distance[i]
        bias1 = s.bias1[i] = beta1 * s.bias1[i] + (1 - beta1)  # 1 - beta1^t
        bias2 = s.bias2[i] = beta2 * s.bias2[i] + (1 - beta2)
        step = s.lr[i] * d * sqrt(bias2) / bias1

        progress = s.g[i] * (s.start[i] - s.x[i]) + s.g[j] * (s.start[j] - s.x[j])
        s.r[i] = sqrt(beta2) * s.r[i] + step * d * progress
        for k in (i, j):
            s.s[k] = sqrt(beta2) * s.s[k] + step * d * s.g[k]
        estimate = s.r[i] / (abs(s.s[i]) + abs(s.s[j]))
        grown = estimate if estimate > d else d

        for k in (i, j):
            carried, fresh = beta1 * s.m[k], (1 - beta1) * d * s.g[k]
            s.m[k] = carried + fresh
            s.v[k] = beta2 * s.v[k] + (1 - beta2) * (d * s.g[k]) ** 2
            rate = step / (sqrt(s.v[k]) + grown * s.eps[k])
            s.x[k] -= rate * s.m[k]
            s.distance[k], s.r[k], s.bias1[k], s.bias2[k] = grown, s.r[i], bias1, bias2

            s.rate[k], s.carried[k], s.fresh[k] = rate * d, carried / d, fresh / d
            s.step[k], s.used[k] = step, d


OPTIMIZER = Optimizer(
    id="prodigy",
    update=update,
    order=170,
    params=(
        LR.but(default=1.0, slider=(1e-3, 100)),
        BETA1,
        BETA2,
        EPS,
        Parameter("d0", "d₀", 1e-6, (1e-9, 1), "log", above=0),
    ),
    sets_own_rate=True,
    state={
        "m": "m_{#}",
        "v": "v_{#}",
        "bias1": r"1 - \beta_1^{#}",
        "bias2": r"1 - \beta_2^{#}",
        "distance": "d_{#}",
        "r": "r_{#}",
        "s": "s_{#}",
        "start": "x_0",
    },
    notes={"step": r"\gamma_{#}", "used": "d_{t-1}"},
    equation=(
        r"<step> = <lr> \cdot <used> \cdot \frac{\sqrt{<bias2>}}{<bias1>}",
        r"<r> = \sqrt{\beta_2} r_{t-1} + \gamma_t d_{t-1} g_t^\top (x_0 - x_{t-1})",
        r"<s> = \sqrt{<beta2>} \cdot <s-> + <step> \cdot <used> \cdot <g>",
        r"<distance> = \max(d_{t-1}, r_t / \|s_t\|_1)",
        r"<m> = \carried{<beta1> \cdot <m->} + \fresh{(1 - <beta1>) \cdot <used> \cdot <g>}",
        r"<v> = <beta2> \cdot <v-> + (1 - <beta2>) \cdot (<used> \cdot <g>)^2",
        r"<x> = <x-> - \rate{\frac{<step>}{\sqrt{<v>} + <distance> \cdot <eps>}} \cdot <m>",
    ),
    scene={
        "surface": {"formula": "(x - 300)^2 + 4(y - 100)^2", "window": [-60, 500, -110, 290]},
        "start": [0, 0],
        "steps": 300,
        "runners": [{"optimizer": "prodigy"}, {"optimizer": "adam", "params": {"lr": 0.1}}],
    },
    text={
        "en": {
            "name": "Prodigy",
            "summary": (
                "Adam, with its rate set by a growing estimate $d$ of the distance to the minimum."
            ),
            "helps": r"It finds the scale of the problem by itself, so $\eta$ can stay at 1.",
            "fails": (
                "It spends its first steps growing $d$ from $d_0$. The estimate assumes a "
                "convex loss and never shrinks, so it may need a schedule to settle."
            ),
            "frameworks": (
                "This follows `optax.contrib`, which always corrects Adam's bias; the paper's "
                "algorithm does not. PyTorch and Keras have no Prodigy."
            ),
            "paper": (
                "Mishchenko and Defazio (2024), Prodigy: an expeditiously adaptive "
                "parameter-free learner"
            ),
        },
        "zh": {
            "name": "Prodigy",
            "summary": "用到极小值距离的估计 $d$ 来设定学习率的 Adam，这个估计只增不减。",
            "helps": r"能自己找到问题的尺度，$\eta$ 保持为 1 即可。",
            "fails": (
                "最初若干步都花在让 $d$ 从 $d_0$ 长大上。这个估计假设损失是凸的，而且从不减小，"
                "所以可能要靠学习率调度才能停稳。"
            ),
            "frameworks": (
                "这里与 `optax.contrib` 一致，总是做 Adam 的偏差修正；原论文的算法不做。"
                "PyTorch 和 Keras 没有 Prodigy。"
            ),
        },
    },
)
