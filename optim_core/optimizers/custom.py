"""Your own rule: a few typed lines, run on the same tape as a typed surface."""

from optim_core.engine.lanes import Lanes
from optim_core.optimizer import Optimizer
from optim_core.tape.interpreter import run_tape


def update(s: Lanes) -> None:
    for i in range(s.size):
        s.d[i] = s.t  # tapes read rows, and a typed rule has no other use for this one
    run_tape(s.tapes[s.stage], s.slots, s.size)


STARTERS = {
    "momentum": "v = rho*v + g\nx -= lr*v",
    "textbook_nesterov": "v = rho*v + grad(x - lr*rho*v)\nx -= lr*v",
    "rmsprop_eps_inside": "r = rho*r + (1 - rho)*g^2\nx -= lr*g / sqrt(r + eps)",
    "adam": (
        "m = beta1*m + (1 - beta1)*g\n"
        "v = beta2*v + (1 - beta2)*g^2\n"
        "m_hat = m / (1 - beta1^t)\n"
        "v_hat = v / (1 - beta2^t)\n"
        "x -= lr*m_hat / (sqrt(v_hat) + eps)"
    ),
}

OPTIMIZER = Optimizer(
    id="custom",
    update=update,
    order=1000,
    equation=(),
    scene={
        "surface": {"formula": "0.1x^2 + 2y^2", "window": [-6, 3, -3.2, 3.2]},
        "start": [-5, -2],
        "steps": 100,
        "runners": [
            {
                "optimizer": "custom",
                "params": {"lr": 0.2, "rho": 0.9},
                "rule": "v = rho*v + grad(x - lr*rho*v)\nx -= lr*v",
            },
            {"optimizer": "nesterov", "params": {"lr": 0.2}},
        ],
    },
    text={
        "en": {
            "name": "Your own rule",
            "summary": "A few typed lines that race beside the built-in optimizers.",
            "helps": (
                "To try the rule on your slide, or a framework's variant. Assigned names are "
                "state, and free names become sliders."
            ),
            "fails": "A rule sees gradients only: it has no Hessian and no line search.",
            "frameworks": (
                r"The starters include the textbook's Nesterov, and RMSprop with $\epsilon$ "
                "inside the root as in Keras and optax."
            ),
            "mistakes": "`x += lr*g` climbs. State starts at 0 and `t` at 1.",
        },
        "zh": {
            "name": "自定义规则",
            "summary": "输入几行更新公式，与内置优化器同场比较。",
            "helps": (
                "可以试验课件上的公式或某个框架的变体。被赋值的名字是状态，其余名字会变成滑块。"
            ),
            "fails": "规则只能使用梯度：没有海森矩阵，也没有线搜索。",
            "frameworks": (
                r"模板包括教科书写法的 Nesterov，以及像 Keras 和 optax 那样把 $\epsilon$ 放在根"
                "号内的 RMSprop。"
            ),
            "mistakes": "`x += lr*g` 是上升。状态从 0 开始，`t` 从 1 开始。",
        },
    },
)
