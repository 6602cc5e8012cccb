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
    scene={
        "surface": {"id": "rosenbrock"},
        "start": [-1.2, 1],
        "steps": 100,
        "runners": [{"optimizer": "bfgs"}, {"optimizer": "newton"}, {"optimizer": "steepest"}],
    },
    text={
        "en": {
            "name": "BFGS",
            "summary": "Learns an inverse Hessian from how the gradient changed over each step.",
            "helps": (
                "It ends almost as fast as Newton's method with no second derivatives, and it "
                "always heads downhill."
            ),
            "fails": (
                "It stores $n^2$ numbers. Differences of noisy gradients teach it false curvature."
            ),
            "frameworks": (
                "SciPy has BFGS; PyTorch and optax have the limited-memory L-BFGS, and "
                "PyTorch's does no line search by default. Here a Wolfe search tries the true "
                "loss of the step's mini-batch, while $y$ compares gradients of different "
                "batches, noise included."
            ),
            "paper": (
                "Broyden, Fletcher, Goldfarb and Shanno (1970), four separate papers; "
                "Broyden's is The convergence of a class of double-rank minimization algorithms"
            ),
        },
        "zh": {
            "name": "BFGS",
            "summary": "根据每一步梯度的变化，逐步学出海森矩阵的逆。",
            "helps": "不需要二阶导数，最后阶段却几乎和牛顿法一样快，而且方向总是下坡的。",
            "fails": "需要保存 $n^2$ 个数。带噪声的梯度相减，会让它学到错误的曲率。",
            "frameworks": (
                "SciPy 有 BFGS；PyTorch 和 optax 提供有限内存的 L-BFGS，其中 PyTorch 默认不做线"
                "搜索。这里的 Wolfe 线搜索依据本步小批量的真实损失，而 $y$ 是不同批量的梯度之"
                "差，并含有噪声。"
            ),
        },
    },
)
