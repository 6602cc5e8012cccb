"""What theory says about gradient descent and its momentum forms on a quadratic bowl."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from optim_core.analysis.terrain import Terrain, grid_points
from optim_core.optimizer import Optimizer
from optim_core.plan import Plan

# Along an axis of the bowl, x[t+1] = a x[t] - b x[t-1]. These give (a, b) from h = lr * curvature.
_RECURRENCES: dict[str, Callable[[Any, Any], tuple[Any, Any]]] = {
    "gd": lambda h, _rho: (1 - h, 0.0),
    "momentum": lambda h, rho: (1 + rho - h, rho),
    "nesterov": lambda h, rho: ((1 + rho) * (1 - h), rho * (1 - h)),
}
_POINTS, _ROUNDS = 33, 7  # of the search for an optimum; each round narrows it 16 times


@lru_cache(maxsize=16)
def curvatures(terrain: Terrain) -> tuple[float, float] | None:
    """The least and the greatest, if the surface is a quadratic with one minimum."""
    # The exact Hessian misses kinks, so the gradient must also be the linear one that it implies.
    points = grid_points(terrain.window, 12, 12).reshape(-1, 2)
    hessians, gradients = terrain.surface.hessians(points), terrain.surface.gradients(points)
    if not (np.isfinite(hessians).all() and np.isfinite(gradients).all()):
        return None
    hessian = hessians[0]
    linear = gradients[0] + (points - points[0]) @ hessian
    pairs = ((hessians, hessian), (gradients, linear))
    if any(np.abs(found - ideal).max() > 1e-9 * np.abs(found).max() for found, ideal in pairs):
        return None
    least, greatest = np.linalg.eigvalsh(hessian).tolist()
    return (least, greatest) if least > 1e-12 * greatest > 0 else None


def _lowest(cost: Callable[[np.ndarray], np.ndarray], high: np.ndarray) -> np.ndarray:
    """Where a cost with one dip is least between 0 and each `high`; of a level dip, its middle."""
    low = np.zeros_like(high)
    for _ in range(_ROUNDS):
        costs = cost(np.linspace(low, high, _POINTS))
        level = costs <= costs.min(axis=0) + 1e-14
        first, last = level.argmax(axis=0), _POINTS - 1 - level[::-1].argmax(axis=0)
        gap = (high - low) / (_POINTS - 1)
        low, high = low + gap * np.maximum(first - 1, 0), np.minimum(low + gap * (last + 1), high)
    return (low + high) / 2


@dataclass(frozen=True)
class Theory:
    optimizer: Optimizer
    least: float  # curvature
    greatest: float

    def limit(self, params: Mapping[str, Any]) -> np.ndarray:
        """The learning rate above which runs diverge."""
        return np.asarray(self.optimizer.stable_rate(params, self.greatest), np.float64)

    def contraction(self, lr: Any, rho: Any) -> np.ndarray:
        """The factor by which the distance to the minimum shrinks each step, in the long run."""
        radii = []
        for curvature in (self.least, self.greatest):
            a, b = _RECURRENCES[self.optimizer.id](lr * curvature, rho)
            real_root = (np.abs(a) + np.sqrt(np.maximum(a * a - 4 * b, 0))) / 2
            radii.append(np.maximum(real_root, np.sqrt(np.abs(b))))
        return np.maximum(*radii)

    def best_rate(self, rho: Any) -> np.ndarray:
        limit = self.limit({"rho": rho}) + np.zeros(np.shape(rho))
        return _lowest(lambda lr: self.contraction(lr, rho), limit)

    def optimum(self, params: Mapping[str, float], free: tuple[str, ...]) -> dict[str, float]:
        """The values of the `free` parameters that contract fastest, with the others as given."""
        rho = params.get("rho", 0.0)

        def rate(rho: Any) -> Any:
            return self.best_rate(rho) if "lr" in free else params["lr"]

        if "rho" in free:
            rho = float(_lowest(lambda rho: self.contraction(rate(rho), rho), np.array(1.0)))
        return {"lr": float(rate(rho)), "rho": rho}


def theory(terrain: Terrain, plan: Plan) -> Theory | None:
    """None where it does not hold. Added noise moves neither the limit nor the mean path."""
    sampled = terrain.surface.is_sampled(plan.batch_size)
    if plan.optimizer.id not in _RECURRENCES or sampled or plan.clip or plan.schedule is not None:
        return None
    bowl = curvatures(terrain)
    return Theory(plan.optimizer, *bowl) if bowl else None
