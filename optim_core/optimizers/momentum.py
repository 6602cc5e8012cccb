"""Momentum: step along a velocity that sums the gradients and slowly forgets them."""

from optim_core.engine.lanes import Lanes
from optim_core.optimizer import Optimizer
from optim_core.parameter import LR, RHO


def update(s: Lanes) -> None:
    for i in range(s.size):
        carried = s.rho[i] * s.v[i]
        s.v[i] = carried + s.g[i]
        s.x[i] -= s.lr[i] * s.v[i]

        s.rate[i], s.carried[i], s.fresh[i] = s.lr[i], carried, s.g[i]


OPTIMIZER = Optimizer(
    id="momentum",
    update=update,
    order=20,
    params=(LR, RHO),
    state={"v": "v_{#}"},
    stability=lambda params: 2 * (1 + params["rho"]),
    equation=(
        r"<v> = \carried{<rho> \cdot <v->} + \fresh{<g>}",
        r"<x> = <x-> - \rate{<lr>} \cdot <v>",
    ),
    scene={
        "surface": {"id": "ellipse", "params": {"kappa": 100}},
        "start": [-5, 2],
        "steps": 300,
        "runners": [
            {"optimizer": "gd", "params": {"lr": 1.9}},
            {"optimizer": "momentum", "params": {"lr": 0.4, "rho": 0.9}},
        ],
    },
    text={
        "en": {
            "name": "Momentum",
            "summary": "Steps along a fading sum of past gradients, like a heavy ball.",
            "helps": (
                "In narrow valleys: gradients across the valley cancel and those along it add "
                r"up, to $1/(1-\rho)$ times the plain step. It can roll through a shallow "
                "minimum."
            ),
            "fails": (
                r"It overshoots and rings. Each step keeps at least $\sqrt{\rho}$ of the swing, "
                r"so on a well-conditioned bowl $\rho = 0.9$ is slower than none. It is stable "
                r"for $\eta\lambda_{\max} < 2(1+\rho)$."
            ),
            "frameworks": (
                "This is the form of PyTorch, optax and Dive into Deep Learning. Keras keeps "
                r"the rate inside the velocity, $v \leftarrow \rho v - \eta g$, which gives the "
                "same path only while the rate is constant."
            ),
            "mistakes": (
                r"Momentum is not always faster. It helps when $\rho$ suits the condition "
                "number."
            ),
            "paper": (
                "Polyak (1964), Some methods of speeding up the convergence of iteration methods"
            ),
        },
        "zh": {
            "name": "动量法",
            "summary": "沿历史梯度的衰减和前进，像一个有惯性的重球。",
            "helps": (
                "适合狭长的山谷：横向的梯度互相抵消，纵向的梯度不断累积，步长最多放大到 "
                r"$1/(1-\rho)$ 倍。还可能冲过较浅的极小值。"
            ),
            "fails": (
                r"会冲过头并来回振荡。每一步之后振幅至少还剩 $\sqrt{\rho}$ 倍，所以在条件数小的"
                r"碗里，$\rho = 0.9$ 反而比不用动量更慢。稳定条件是 "
                r"$\eta\lambda_{\max} < 2(1+\rho)$。"
            ),
            "frameworks": (
                "这里与 PyTorch、optax 和《动手学深度学习》一致。Keras 把学习率放进速度里，即 "
                r"$v \leftarrow \rho v - \eta g$，只有学习率不变时路径才相同。"
            ),
            "mistakes": r"动量并不总是更快。只有 $\rho$ 与条件数相配时才有帮助。",
        },
    },
)
