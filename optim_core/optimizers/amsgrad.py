"""AMSGrad: Adam, dividing by the largest second moment so far."""

from math import sqrt

from optim_core.engine.lanes import Lanes
from optim_core.moments import AVERAGES, BIASES, MOMENTS, advance_biases, average
from optim_core.optimizer import Optimizer
from optim_core.parameter import BETA1, BETA2, EPS, LR


def update(s: Lanes) -> None:
    for i in range(s.settings):
        advance_biases(s, i)
    for i in range(s.size):
        carried, fresh = average(s, i)
        s.v_max[i] = max(s.v_max[i], s.v[i])
        root = sqrt(s.v_max[i] * (1 / s.bias2[i])) + s.eps[i]
        s.x[i] -= s.lr[i] * s.m[i] / (s.bias1[i] * root)

        s.rate[i] = s.lr[i] / root
        s.carried[i], s.fresh[i] = carried / s.bias1[i], fresh / s.bias1[i]


OPTIMIZER = Optimizer(
    id="amsgrad",
    update=update,
    order=130,
    params=(LR, BETA1, BETA2, EPS),
    state={**MOMENTS, **BIASES, "v_max": r"\bar v_{#}"},
    clocks=("bias1", "bias2"),
    equation=(
        *AVERAGES,
        r"<v_max> = \max(<v_max->, <v>)",
        r"<x> = <x-> - \rate{\frac{<lr>}{\sqrt{\frac{<v_max>}{<bias2>}} + <eps>}}"
        r" \cdot \frac{<m>}{<bias1>}",
    ),
    scene={
        "surface": {"formula": "0.1x^2 + 2y^2", "window": [-6, 3, -3.2, 3.2]},
        "start": [-5, -2],
        "steps": 600,
        "runners": [
            {"optimizer": "amsgrad", "params": {"lr": 0.3, "beta2": 0.9}},
            {"optimizer": "adam", "params": {"lr": 0.3, "beta2": 0.9}},
        ],
    },
    text={
        "en": {
            "name": "AMSGrad",
            "summary": "Adam, dividing by the largest second moment so far.",
            "helps": (
                "The maximum cannot fade, so it stays at a minimum that Adam would leave again."
            ),
            "fails": "One large gradient shortens its steps for good.",
            "frameworks": (
                "PyTorch and Keras take the maximum of the raw $v$ and then correct the bias, "
                "as here. Optax takes the maximum of the corrected $v$. The paper has no "
                "correction."
            ),
            "paper": "Reddi, Kale and Kumar (2018), On the convergence of Adam and beyond",
        },
        "zh": {
            "name": "AMSGrad",
            "summary": "用迄今最大的二阶矩作分母的 Adam。",
            "helps": "最大值不会衰减，所以 Adam 会再次离开的极小值，它能稳稳停住。",
            "fails": "一次大梯度会使之后的步长永久变小。",
            "frameworks": (
                "PyTorch 和 Keras 与这里一样，先对未修正的 $v$ 取最大值再做偏差修正。optax 对修"
                "正后的 $v$ 取最大值。原论文不做修正。"
            ),
        },
    },
)
