"""Conjugate gradient, with Polak and Ribière's beta, restarted when it would not descend."""

from optim_core.engine.lanes import Lanes
from optim_core.optimizer import Optimizer


def update(s: Lanes) -> None:
    for i in range(s.size // 2):
        j = i + s.size // 2
        gx, gy, old_x, old_y = s.g[i], s.g[j], s.last_g[i], s.last_g[j]
        beta = (gx * (gx - old_x) + gy * (gy - old_y)) / (old_x**2 + old_y**2)
        slope = gx * (beta * s.p[i] - gx) + gy * (beta * s.p[j] - gy)
        if not (beta > 0 and slope < 0):  # also at the first step, where beta is not a number
            beta = 0.0
        for k in (i, j):
            carried = beta * s.p[k]
            s.d[k] = s.p[k] = carried - s.g[k]
            s.last_g[k] = s.g[k]

            s.rate[k], s.carried[k], s.fresh[k], s.beta[k] = 1.0, -carried, s.g[k], beta


OPTIMIZER = Optimizer(
    id="cg",
    update=update,
    order=50,
    line_search="exact",
    state={"p": "p_{#}", "last_g": "g_{#}"},
    notes={"beta": r"\beta_{#}"},
    equation=(
        r"<beta> = \max\left(0, \frac{g_t^\top (g_t - g_{t-1})}{g_{t-1}^\top g_{t-1}}\right)",
        r"<p> = \carried{<beta> \cdot <p->} - \fresh{<g>}",
        r"<x> = <x-> + \rate{<alpha>} \cdot <p>",
    ),
    text={
        "en": {"name": "Conjugate gradient"},
        "zh": {"name": "共轭梯度法"},
    },
)
