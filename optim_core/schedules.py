"""Learning-rate schedules, each a factor on the rate after t steps. They equal PyTorch's."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from optim_core.parameter import Parameter


class Schedule(NamedTuple):
    params: tuple[Parameter, ...]
    factor: Callable[..., np.ndarray]  # of t = 0, 1, ..., steps - 1 and the parameters


def _cosine(t: np.ndarray, floor: float, warmup: float = 0) -> np.ndarray:
    warmup = round(warmup)
    falling = floor + (1 - floor) * (1 + np.cos(np.pi * (t - warmup) / max(1, len(t) - warmup))) / 2
    return np.where(t < warmup, (t + 1) / max(1, warmup), falling)


_FLOOR = Parameter("floor", "", 0.0, (0, 1), at_least=0, at_most=1)
_GAMMA = Parameter("gamma", "γ", 0.99, (0, 0.9999), "near_one", at_least=0, at_most=1)
_EVERY = Parameter("every", "", 50, (1, 1000), "log", at_least=1, at_most=1e9, whole=True)

SCHEDULES = {
    "step": Schedule(
        (_EVERY, _GAMMA.but(default=0.5, slider=(0, 1), scale="linear")),
        lambda t, every, gamma: gamma ** (t // every),
    ),
    "exponential": Schedule((_GAMMA,), lambda t, gamma: gamma**t),
    "inverse": Schedule(
        (Parameter("decay", "k", 0.05, (1e-4, 10), "log", at_least=0, at_most=1e9),),
        lambda t, decay: 1 / (1 + decay * t),
    ),
    "cosine": Schedule((_FLOOR,), _cosine),
    "warmup_cosine": Schedule((_EVERY.but(name="warmup", default=20), _FLOOR), _cosine),
}
