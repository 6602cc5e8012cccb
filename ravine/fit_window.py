"""Frames the best fit of a data surface, whatever the units of its data."""

import numpy as np

from optim_core import limits
from optim_core.analysis.framing import rounded
from optim_core.analysis.terrain import Window, grid_points
from optim_core.surface import Samples, Surface

_ASPECT = np.array([1.3, 1.0])
_MOST_SAMPLES = 256
_SEEDS = 32
_NEWTON_STEPS = 40
_STEP_LENGTHS = np.append(0.0, 0.25 ** np.arange(8))
_STEEPEST_WALL = 30  # times the height of the quadratic at the minimum


def thinned(surface: Surface, most: int) -> Surface:
    """The surface on at most so many of its samples, spread over the inputs."""
    assert surface.samples
    inputs, targets = surface.samples.inputs, surface.samples.targets
    some = np.argsort(inputs, kind="stable")[:: 1 + len(inputs) // most]
    return Surface(surface.program, samples=Samples(inputs[some], targets[some]))


def fit_window(surface: Surface, start: tuple[float, float] | None = None) -> Window | None:
    """Shows the lowest minimum found and the start. None if no finite loss was found."""
    light = thinned(surface, _MOST_SAMPLES)
    assert light.samples
    with np.errstate(all="ignore"):
        best = _best_fit(light, _guesses(light.samples.inputs, light.samples.targets))
        if best is None:
            return None
        centre, half = _frame(light, best)
    if start is not None:
        half = max(half, 1.15 * max(np.abs(start - centre) / _ASPECT))
    half = max(half, 1e-6 * max(np.abs(centre)), 10 / limits.COORDINATE)
    edges = centre[:, None] + half * _ASPECT[:, None] * [-1, 1]
    if not np.abs(edges).max() < limits.COORDINATE / 2:
        return None
    x0, x1, y0, y1 = (rounded(edge, half) for edge in edges.ravel().tolist())
    return x0, x1, y0, y1


def _guesses(inputs: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """What a parameter may be: a pure number, a height, a slope, a width, a rate or a place."""
    width, height = inputs.std() or 1.0, np.abs(targets).max() or 1.0
    sizes = np.outer([1, height, height / width, width], [0.1, 0.3, 1, 3]).ravel()
    sizes = np.concatenate([sizes, np.arange(1, 25) / (2 * width)])
    values = np.concatenate([sizes, -sizes, np.quantile(inputs, np.linspace(0, 1, 9))])
    return np.stack(np.meshgrid(values, values), axis=-1).reshape(-1, 2)


def _losses(surface: Surface, points: np.ndarray) -> np.ndarray:
    losses = surface.values(points)
    return np.where(np.isfinite(losses), losses, np.inf)


def _best_fit(surface: Surface, guesses: np.ndarray) -> np.ndarray | None:
    points = guesses[np.argsort(_losses(surface, guesses), kind="stable")[:_SEEDS]]
    for _ in range(_NEWTON_STEPS):
        steps = np.einsum("nij,nj->ni", _inverses(surface, points), surface.gradients(points))
        tried = points[:, None] - _STEP_LENGTHS[:, None] * np.nan_to_num(steps)[:, None]
        chosen = _losses(surface, tried).argmin(axis=1)
        if not chosen.any():
            break
        points = tried[np.arange(len(points)), chosen]
    losses = _losses(surface, points)
    if not np.isfinite(losses).any():
        return None
    # Of equally good fits, such as a frequency's aliases, the smallest; of twins, the positive.
    tied = points[losses <= losses.min() + 1e-6 * abs(losses.min())]
    return tied[np.argmin(np.abs(tied).sum(axis=1) - 1e-3 * tied.sum(axis=1))]


def _inverses(surface: Surface, points: np.ndarray) -> np.ndarray:
    """Of the Hessians with their eigenvalues made positive, in units that balance the axes."""
    hessians = surface.hessians(points)
    units = np.sqrt(np.abs(np.einsum("nii->ni", hessians)))
    balance = np.einsum("ni,nj->nij", units, units)
    values, vectors = np.linalg.eigh(np.nan_to_num(hessians / balance, posinf=0, neginf=0))
    inverse = np.where(np.abs(values) > 1e-14, 1 / np.abs(values), 0)
    return np.einsum("nik,nk,njk->nij", vectors, inverse, vectors) / balance


def _frame(surface: Surface, best: np.ndarray) -> tuple[np.ndarray, float]:
    """A centre and a half height that reach up to about the loss of an untrained model."""
    assert surface.samples
    lowest, untrained, mirrored = surface.values([best, 0 * best, -best])
    rise = untrained - lowest if lowest < untrained < np.inf else surface.samples.targets.var()
    hessian = surface.hessians(best)
    half = max(np.sqrt(2 * rise * np.diag(_inverses(surface, best[None])[0])) / _ASPECT)
    reach = max(np.abs(best) / _ASPECT)
    if not 0 < half < 100 * reach:  # a kink or a flat floor has no curvature to go by
        return best, 1.5 * reach or 3.0
    if mirrored == lowest:
        return 0 * best, 2 * reach
    half = min(1.2 * half, 3 * reach)
    for _ in range(60):  # an exponential's wall would leave no room for anything else
        corners = half * _ASPECT * grid_points((-1, 1, -1, 1), 2, 2).reshape(-1, 2)
        quadratic = np.einsum("ni,ij,nj->n", corners, hessian, corners).max() / 2
        if _losses(surface, best + corners).max() - lowest <= _STEEPEST_WALL * max(quadratic, rise):
            break
        half *= 0.7
    return best, float(half)
