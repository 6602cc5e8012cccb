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
    text={
        "en": {"name": "Your own rule"},
        "zh": {"name": "自定义规则"},
    },
)
