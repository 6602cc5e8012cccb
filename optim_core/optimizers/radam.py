"""RAdam: plain momentum until the second moment can be trusted, then Adam with a rising rate."""

from math import sqrt

from optim_core.engine.lanes import Lanes
from optim_core.moments import AVERAGES, BIASES, MOMENTS, advance_biases, average
from optim_core.optimizer import Optimizer
from optim_core.parameter import BETA1, BETA2, EPS, LR


def update(s: Lanes) -> None:
    for i in range(s.settings):
        advance_biases(s, i)
        limit = 2 / (1 - s.beta2[i]) - 1
        length = s.length[i] = limit - 2 * s.t * (1 - s.bias2[i]) / s.bias2[i]
        share = (length - 4) * (length - 2) * limit / ((limit - 4) * (limit - 2) * length)
        s.gain[i] = sqrt(share * s.bias2[i]) if length > 5 else 1.0
    for i in range(s.size):
        carried, fresh = average(s, i)
        root = sqrt(s.v[i]) + s.eps[i]
        root = root if s.length[i] > 5 else 1.0
        s.x[i] -= s.lr[i] * s.gain[i] * s.m[i] / (s.bias1[i] * root)

        s.rate[i], s.scale[i] = s.lr[i] * s.gain[i] / root, s.gain[i] / root
        s.carried[i], s.fresh[i] = carried / s.bias1[i], fresh / s.bias1[i]


OPTIMIZER = Optimizer(
    id="radam",
    update=update,
    order=140,
    params=(LR, BETA1, BETA2, EPS),
    state={
        **MOMENTS,
        **BIASES,
        "length": r"\rho_{#}",
        "gain": r"r_{#} \sqrt{1 - \beta_2^{#}}",
    },
    clocks=("bias1", "bias2", "length", "gain"),
    notes={"scale": "s_{#}"},
    equation=(
        *AVERAGES,
        r"<length> = \rho_\infty - \frac{2 t \beta_2^t}{1 - \beta_2^t},"
        r" \quad \rho_\infty = \frac{2}{1 - \beta_2} - 1",
        r"<scale> = \sqrt{\frac{(\rho_t - 4)(\rho_t - 2) \rho_\infty}"
        r"{(\rho_\infty - 4)(\rho_\infty - 2) \rho_t}}"
        r" \frac{\sqrt{1 - \beta_2^t}}{\sqrt{v_t} + \epsilon}"
        r" \quad (\rho_t \le 5 \Rightarrow s_t = 1)",
        r"<x> = <x-> - \rate{<lr> \cdot <scale>} \cdot \frac{<m>}{<bias1>}",
    ),
    scene={
        "surface": {"formula": "0.1x^2 + 2y^2", "window": [-6, 3, -3.2, 3.2]},
        "start": [-5, -2],
        "steps": 400,
        "runners": [
            {"optimizer": "radam", "params": {"lr": 0.1}},
            {"optimizer": "adam", "params": {"lr": 0.1}},
        ],
    },
    text={
        "en": {
            "name": "RAdam",
            "summary": (
                "Plain momentum until the second moment can be trusted, then Adam with a "
                "rising rate."
            ),
            "helps": (
                "It has a warm-up built in, so a few early gradients cannot set the scale of "
                "the steps."
            ),
            "fails": (
                r"At the default $\beta_2$ its first five steps are not divided at all, and on "
                "a steep surface they can throw it far away. The warm-up then takes thousands "
                "of steps."
            ),
            "frameworks": (
                r"The paper switches once $\rho_t > 4$; PyTorch and optax switch at 5, as here. "
                r"PyTorch adds $\epsilon$ before the bias correction, as here, and optax after "
                "it. Keras has no RAdam."
            ),
            "paper": "Liu et al. (2020), On the variance of the adaptive learning rate and beyond",
        },
        "zh": {
            "name": "RAdam",
            "summary": "二阶矩还不可靠时只用动量，之后变成学习率逐渐升高的 Adam。",
            "helps": "自带预热，最初几个梯度不会左右步长的尺度。",
            "fails": (
                r"在默认的 $\beta_2$ 下，前五步完全不做归一化，在陡峭的曲面上可能被甩得很远。之"
                "后的预热要持续几千步。"
            ),
            "frameworks": (
                r"原论文在 $\rho_t > 4$ 时切换；PyTorch 和 optax 与这里一样以 5 为界。PyTorch 与"
                r"这里一样在偏差修正之前加 $\epsilon$，optax 在之后加。Keras 没有 RAdam。"
            ),
        },
    },
)
