"""Full-matrix AdaGrad: AdaGrad with the whole sum G of g g^T, so that no axis is special."""

from math import sqrt

from optim_core.engine.lanes import Lanes
from optim_core.optimizer import Optimizer
from optim_core.parameter import EPS, LR


def update(s: Lanes) -> None:
    for i in range(s.size // 2):
        j = i + s.size // 2
        gx, gy, lr, eps = s.g[i], s.g[j], s.lr[i], s.eps[i]
        # adj(G) g and det G are taken before G changes: no cancelling while G is singular.
        ax, ay = s.r[j] * gx - s.mixed[i] * gy, s.r[i] * gy - s.mixed[i] * gx
        s.det[i] = s.det[j] = s.det[i] + max(0.0, gx * ax + gy * ay)
        s.r[i] += gx**2
        s.r[j] += gy**2
        s.mixed[i] = s.mixed[j] = s.mixed[i] + gx * gy

        # For a 2x2 matrix, sqrt(G) = (G + sqrt(det G) I) / trace, and the inverse is adj / det.
        root = sqrt(s.det[i])
        trace = sqrt(s.r[i] + s.r[j] + 2 * root)
        scale = lr / (trace * (root + eps * trace + eps**2)) if trace else 0.0
        along = root + eps * trace
        s.x[i] -= scale * (ax + along * gx)
        s.x[j] -= scale * (ay + along * gy)

        if root:
            s.rate[i], s.rate[j] = scale * (s.r[j] + along), scale * (s.r[i] + along)
            s.cross[i] = s.cross[j] = -scale * s.mixed[i]
        else:  # all gradients so far lie on one line, and only the scaling along it matters
            s.rate[i] = s.rate[j] = scale * along
        s.fresh[i], s.fresh[j] = gx, gy


OPTIMIZER = Optimizer(
    id="full_adagrad",
    update=update,
    order=180,
    params=(LR, EPS.but(default=1e-10, above=0)),
    state={"r": r"\operatorname{diag} G_{#}", "mixed": "G_{xy}", "det": r"\det G_{#}"},
    equation=(
        r"G_t = G_{t-1} + g_t g_t^\top",
        r"<x> = <x-> - \rate{<matrix|\eta (G_t^{1/2} + \epsilon I)^{-1}>} \cdot \fresh{<g>}",
    ),
    scene={
        "surface": {"id": "ellipse", "params": {"kappa": 20, "angle": 45}},
        "start": [-3.6, -1.6],
        "steps": 150,
        "runners": [
            {"optimizer": "full_adagrad", "params": {"lr": 2}},
            {"optimizer": "adagrad", "params": {"lr": 2}},
        ],
    },
    text={
        "en": {
            "name": "Full-matrix AdaGrad",
            "summary": (
                "AdaGrad with the whole matrix of gradient products, so that no axis is special."
            ),
            "helps": (
                "Turn the valley and its path turns with it, while the diagonal form loses its "
                "advantage."
            ),
            "fails": (
                "With $n$ weights it stores $n^2$ numbers and takes a matrix root at every "
                "step. Its steps shrink as AdaGrad's do."
            ),
            "frameworks": (
                "The AdaGrad of PyTorch, Keras and optax is the diagonal one. Shampoo "
                "approximates the full matrix for large models."
            ),
            "paper": (
                "Duchi, Hazan and Singer (2011), Adaptive subgradient methods for online "
                "learning and stochastic optimization"
            ),
        },
        "zh": {
            "name": "全矩阵 AdaGrad",
            "summary": "使用完整梯度外积矩阵的 AdaGrad，不偏向任何坐标轴。",
            "helps": "山谷旋转时，它的路径只是跟着旋转，而对角形式会失去优势。",
            "fails": (
                "$n$ 个权重需要保存 $n^2$ 个数，每步还要求一次矩阵平方根。步长同样会像 AdaGrad "
                "那样越来越小。"
            ),
            "frameworks": (
                "PyTorch、Keras 和 optax 的 AdaGrad 都是对角形式。Shampoo 是全矩阵形式在大模型"
                "上的近似。"
            ),
        },
    },
)
