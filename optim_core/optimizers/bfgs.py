"""BFGS: learn an inverse Hessian B from how the gradient changed over each step."""

from math import hypot

from optim_core.engine.lanes import Lanes
from optim_core.optimizer import Optimizer


def update(s: Lanes) -> None:
    for i in range(s.size // 2):
        j = i + s.size // 2
        sx, sy = s.x[i] - s.last_x[i], s.x[j] - s.last_x[j]
        yx, yy = s.g[i] - s.last_g[i], s.g[j] - s.last_g[j]
        curvature = sx * yx + sy * yy
        if s.t == 1:
            s.b[i] = s.b[j] = 1.0
        elif curvature > 1e-10 * hypot(sx, sy) * hypot(yx, yy) + 1e-290:  # or B turns indefinite
            ux = (s.b[i] * yx + s.mixed[i] * yy) / curvature
            uy = (s.mixed[i] * yx + s.b[j] * yy) / curvature
            grow = (1 + yx * ux + yy * uy) / curvature
            s.b[i] += grow * sx * sx - 2 * sx * ux
            s.b[j] += grow * sy * sy - 2 * sy * uy
            s.mixed[i] = s.mixed[j] = s.mixed[i] + grow * sx * sy - sx * uy - sy * ux
        for k, other in ((i, j), (j, i)):
            s.d[k] = -(s.b[k] * s.g[k] + s.mixed[k] * s.g[other])
            s.last_x[k], s.last_g[k] = s.x[k], s.g[k]

            s.rate[k], s.cross[k], s.fresh[k] = s.b[k], s.mixed[k], s.g[k]


OPTIMIZER = Optimizer(
    id="bfgs",
    update=update,
    order=200,
    line_search="wolfe",
    state={
        "b": r"\operatorname{diag} B_{#}",
        "mixed": "B_{xy}",
        "last_x": "x_{t-1}",
        "last_g": "g_{#}",
    },
    equation=(
        r"s = x_{t-1} - x_{t-2}, \quad y = g_t - g_{t-1}",
        r"B_t = \left(I - \frac{s y^\top}{s^\top y}\right) B_{t-1}"
        r" \left(I - \frac{y s^\top}{s^\top y}\right) + \frac{s s^\top}{s^\top y}",
        r"<x> = <x-> - \rate{<alpha> \cdot <matrix|B_t>} \cdot \fresh{<g>}",
    ),
    text={
        "en": {"name": "BFGS"},
        "zh": {"name": "BFGS"},
    },
)
