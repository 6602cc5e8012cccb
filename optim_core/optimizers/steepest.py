"""Steepest descent: go against the gradient, as far as the loss keeps falling."""

from optim_core.engine.lanes import Lanes
from optim_core.optimizer import Optimizer


def update(s: Lanes) -> None:
    for i in range(s.size):
        s.d[i] = -s.g[i]

        s.rate[i], s.fresh[i] = 1.0, s.g[i]


OPTIMIZER = Optimizer(
    id="steepest",
    update=update,
    order=40,
    line_search="exact",
    equation=(r"<x> = <x-> - \rate{<alpha>} \cdot \fresh{<g>}",),
    scene={
        "surface": {"id": "ellipse", "params": {"kappa": 10}},
        "start": [-5, 0.5],
        "steps": 40,
        "runners": [{"optimizer": "steepest"}, {"optimizer": "gd", "params": {"lr": 0.5}}],
    },
    text={
        "en": {
            "name": "Steepest descent",
            "summary": "Goes against the gradient as far as the loss keeps falling.",
            "helps": "It has no rate to tune, and solves a round bowl in one step.",
            "fails": (
                "Each step is at right angles to the last, so it still zigzags in a narrow "
                "valley, and every step costs several evaluations."
            ),
            "frameworks": (
                "PyTorch and Keras have no such optimizer; optax has inexact line searches to "
                "chain after SGD. Here every trial of a search uses the step's mini-batch, and "
                "follows the true loss, not the simulated noise."
            ),
            "mistakes": (
                "The right angles come from the exact line search. Gradient descent with a "
                "fixed rate does not have them."
            ),
            "paper": (
                "Curry (1944), The method of steepest descent for non-linear minimization problems"
            ),
        },
        "zh": {
            "name": "最速下降法",
            "summary": "沿负梯度方向一直走到损失不再下降为止。",
            "helps": "不需要调学习率，在圆碗上一步到位。",
            "fails": "每一步都与上一步垂直，所以在狭长山谷里仍然走锯齿，而且每步要多次求值。",
            "frameworks": (
                "PyTorch 和 Keras 没有这个优化器；optax 提供可接在 SGD 之后的非精确线搜索。这里"
                "线搜索的每次试探都用本步的小批量，并且依据真实损失，不含模拟噪声。"
            ),
            "mistakes": "直角来自精确线搜索。固定学习率的梯度下降没有这个性质。",
        },
    },
)
