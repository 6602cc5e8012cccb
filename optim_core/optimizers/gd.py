"""Gradient descent: step against the gradient."""

from optim_core.engine.lanes import Lanes
from optim_core.optimizer import Optimizer
from optim_core.parameter import LR


def update(s: Lanes) -> None:
    for i in range(s.size):
        s.x[i] -= s.lr[i] * s.g[i]

        s.rate[i], s.fresh[i] = s.lr[i], s.g[i]


OPTIMIZER = Optimizer(
    id="gd",
    update=update,
    order=10,
    params=(LR,),
    stability=lambda params: 2,
    equation=(r"<x> = <x-> - \rate{<lr>} \cdot \fresh{<g>}",),
    scene={
        "surface": {"formula": "0.1x^2 + 2y^2", "window": [-6, 3, -3.2, 3.2]},
        "start": [-5, -2],
        "steps": 60,
        "runners": [
            {"optimizer": "gd", "params": {"lr": 0.1}, "label": "η = 0.1"},
            {"optimizer": "gd", "params": {"lr": 0.45}, "label": "η = 0.45"},
            {"optimizer": "gd", "params": {"lr": 0.505}, "label": "η = 0.505"},
        ],
    },
    text={
        "en": {
            "name": "Gradient descent",
            "summary": "Steps against the gradient, by a fixed multiple of it.",
            "helps": "On round bowls. It keeps no state and costs one gradient a step.",
            "fails": (
                r"On a quadratic it diverges once $\eta > 2/\lambda_{\max}$, so the steepest "
                "direction caps the rate and the shallowest sets the pace. It crawls on "
                "plateaus and beside saddles."
            ),
            "frameworks": (
                "PyTorch, Keras and optax call it SGD and agree on the update. It is "
                "stochastic only if the gradient comes from a mini-batch."
            ),
            "mistakes": (
                "- `x += lr * g` climbs. Descent subtracts.\n"
                "- All coordinates move at once. Successive steps are perpendicular only with "
                "an exact line search.\n"
                "- The zigzag comes from conditioning, and happens with exact gradients too.\n"
                '- "Batch" means the whole data set in some texts and a mini-batch in others: '
                "state the batch size.\n"
                r"- Convex means $f(\frac{a+b}{2}) \le \frac{f(a)+f(b)}{2}$: the chord lies "
                "above the surface."
            ),
            "paper": (
                "Cauchy (1847), Méthode générale pour la résolution des systèmes d'équations "
                "simultanées"
            ),
        },
        "zh": {
            "name": "梯度下降",
            "summary": "沿负梯度方向前进，步长是梯度的固定倍数。",
            "helps": "适合接近圆形的碗。不保存状态，每步只算一次梯度。",
            "fails": (
                r"在二次函数上，$\eta > 2/\lambda_{\max}$ 就会发散：最陡的方向限制学习率，最缓的"
                "方向决定速度。在平坦区域和鞍点附近只能缓慢爬行。"
            ),
            "frameworks": (
                "PyTorch、Keras 和 optax 都称之为 SGD，更新公式相同。只有当梯度来自小批量时，它"
                "才是“随机”的。"
            ),
            "mistakes": (
                "- `x += lr * g` 是上升；下降要用减号。\n"
                "- 所有坐标同时更新。只有用精确线搜索时，相邻两步才互相垂直。\n"
                "- 锯齿来自病态的条件数，梯度完全精确时也会出现。\n"
                "- “批量”在有的教材里指全部数据，在有的教材里指小批量：请写明批量大小。\n"
                r"- 凸是指 $f(\frac{a+b}{2}) \le \frac{f(a)+f(b)}{2}$，即弦在曲面上方。"
            ),
        },
    },
)
