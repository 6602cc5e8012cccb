"""The two running averages that Adam and its relatives share."""

from optim_core.engine.lanes import Lanes
from optim_core.native import inline

MOMENTS = {"m": "m_{#}", "v": "v_{#}"}
BIASES = {"bias1": r"1 - \beta_1^{#}", "bias2": r"1 - \beta_2^{#}"}
AVERAGES = (
    r"<m> = \carried{<beta1> \cdot <m->} + \fresh{(1 - <beta1>) \cdot <g>}",
    r"<v> = <beta2> \cdot <v-> + (1 - <beta2>) \cdot <g>^2",
)


@inline
def average(s: Lanes, i: int) -> tuple[float, float]:
    """Advances m and v, and returns the two terms of m."""
    carried, fresh = s.beta1[i] * s.m[i], (1 - s.beta1[i]) * s.g[i]
    s.m[i] = carried + fresh
    s.v[i] = s.beta2[i] * s.v[i] + (1 - s.beta2[i]) * s.g[i] ** 2
    return carried, fresh


@inline
def advance_biases(s: Lanes, i: int) -> None:
    s.bias1[i] = s.beta1[i] * s.bias1[i] + (1 - s.beta1[i])  # 1 - beta1^t
    s.bias2[i] = s.beta2[i] * s.bias2[i] + (1 - s.beta2[i])
