"""A named number of an optimizer or a surface: what is valid, and how its slider looks."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal


@dataclass(frozen=True)
class Parameter:
    name: str
    symbol: str  # plain text, for labels
    default: float
    slider: tuple[float, float]
    # "near_one" spaces 0.9, 0.99 and 0.999 evenly; a "switch" is 0 or 1.
    scale: Literal["linear", "log", "near_one", "switch"] = "linear"
    # A typed value may leave the slider's range, but not this one.
    at_least: float = -math.inf
    at_most: float = math.inf
    below: float = math.inf
    above: float = -math.inf
    whole: bool = False

    def but(self, **changes: Any) -> "Parameter":
        return replace(self, **changes)

    def allows(self, value: float) -> bool:
        if self.scale == "switch":
            return value in (0, 1)
        if self.whole and value % 1:
            return False
        return self.at_least <= value <= self.at_most and self.above < value < self.below

    def valid_range(self) -> str:
        """In interval notation, which needs no translation."""
        if self.scale == "switch":
            return "{0, 1}"
        low = f"[{self.at_least:g}" if self.at_least > self.above else f"({self.above:g}"
        high = f"{self.at_most:g}]" if self.at_most < self.below else f"{self.below:g})"
        return f"{low}, {high}".replace("inf", "∞") + (" ∩ ℤ" if self.whole else "")


LR = Parameter("lr", "η", 0.01, (1e-5, 10), "log", at_least=0)
RHO = Parameter("rho", "ρ", 0.9, (0, 0.999), "near_one", at_least=0)
BETA1 = Parameter("beta1", "β₁", 0.9, (0, 0.999), "near_one", at_least=0, below=1)
BETA2 = Parameter("beta2", "β₂", 0.999, (0, 0.9999), "near_one", at_least=0, below=1)
EPS = Parameter("eps", "ε", 1e-8, (1e-12, 1), "log", at_least=0)
WEIGHT_DECAY = Parameter("weight_decay", "λ", 0.0, (0, 1), at_least=0)
