"""What the lens measures on a surface: its slopes, its curvature at a point, and a chord."""

from dataclasses import dataclass

import numpy as np

from optim_core.analysis.terrain import Terrain, Window, grid_points

Point = tuple[float, float]

_ARROWS = 23  # along the window's longer side
_SLICE = 401  # points
_ROUNDING = 1e-12
_FLAT = 1e-6  # of the terrain's relief: the most that a flat place's curvature adds across it
_SHAPES = {
    (1, 1): "bowl",
    (1, 0): "trough",
    (1, -1): "saddle",
    (0, 0): "flat",
    (0, -1): "ridge",
    (-1, -1): "dome",
}


def downhill(terrain: Terrain, window: Window) -> tuple[np.ndarray, np.ndarray]:
    """The centres of nearly square cells, and an arrow against the gradient for each.

    Both are [row, column, axis]. An arrow's length, at most 1, follows the slope's logarithm.
    """
    x0, x1, y0, y1 = window
    cell = max(x1 - x0, y1 - y0) / _ARROWS
    columns, rows = (max(1, round(side / cell)) for side in (x1 - x0, y1 - y0))
    points = grid_points(window, 2 * columns + 1, 2 * rows + 1)[1::2, 1::2]
    gradients = terrain.surface.gradients(points)
    with np.errstate(all="ignore"):
        slopes = np.hypot(gradients[..., 0], gradients[..., 1])
        drawn = np.isfinite(slopes) & (slopes > 0) & np.isfinite(terrain.surface.values(points))
    arrows = np.zeros_like(points)
    if drawn.any():
        logs = np.log10(slopes[drawn])
        low, high = np.percentile(logs, [2, 98])
        lengths = np.interp(logs, [min(low, high - 1), high], [0.25, 1])
        arrows[drawn] = -gradients[drawn] / slopes[drawn, None] * lengths[:, None]
    return points, arrows


@dataclass(frozen=True)
class Curvature:
    shape: str  # a value of _SHAPES
    eigenvalues: np.ndarray  # the greater first
    axes: np.ndarray  # a unit vector for each
    slope: float

    @property
    def condition(self) -> float:
        """The ratio of the eigenvalues' sizes. It is not a number where both are 0."""
        weak, strong = np.sort(np.abs(self.eigenvalues))
        with np.errstate(all="ignore"):
            return float(strong / weak)

    def level_curves(self) -> list[np.ndarray]:
        """Curves along which the Hessian's quadratic form has one size, within the unit circle."""
        if self.shape in ("flat", "trough", "ridge"):
            return []
        sizes = np.abs(self.eigenvalues)
        half_axes = self.axes * np.sqrt(sizes.min() / sizes)[:, None]
        if self.shape != "saddle":
            turn = np.linspace(0, 2 * np.pi, 97)
            return [np.column_stack([np.cos(turn), np.sin(turn)]) @ half_axes]
        along = np.linspace(-1.3, 1.3, 33)
        branch = np.column_stack([np.cosh(along), np.sinh(along)]) / np.cosh(1.3)
        return [side * arm @ half_axes for arm in (branch, branch[:, ::-1]) for side in (1, -1)]


def curvature(terrain: Terrain, point: Point) -> Curvature | None:
    """None at a kink, and where the loss or its Hessian has no value."""
    surface = terrain.surface
    hessian = surface.hessians(point)
    if not (np.isfinite(hessian).all() and np.isfinite(surface.values(point))):
        return None
    # On a crease the formula's Hessian is that of its sides, but the gradient jumps across it.
    nudge = 1e-9 * terrain.size * np.array([1.0, 0.618])
    ahead, behind = surface.gradients([point + nudge, point - nudge])
    if not np.abs(ahead - behind - 2 * hessian @ nudge).max() <= 1e-5 * (
        terrain.relief / terrain.size + np.abs(ahead).max()
    ):
        return None
    values, vectors = np.linalg.eigh(hessian)
    strongest = float(np.abs(values).max())
    values = np.where(np.abs(values) > 1e-14 * strongest, values, 0.0)[::-1]
    is_flat = strongest * terrain.size**2 <= _FLAT * terrain.relief
    first, second = (0, 0) if is_flat else np.sign(values).astype(int).tolist()
    slope = float(np.hypot(*surface.gradients(point)))
    return Curvature(_SHAPES[first, second], values, vectors.T[::-1], slope)


@dataclass(frozen=True)
class Slice:
    """The loss at evenly spaced points of a segment, and the straight line between its ends."""

    loss: np.ndarray
    chord: np.ndarray
    above: np.ndarray  # where the loss is above the chord by more than rounding

    @property
    def excess(self) -> float:
        return float((self.loss[self.above] - self.chord[self.above]).max(initial=0))

    @property
    def verdict(self) -> str:
        if self.above.any():
            return "fails"
        return "passes" if np.isfinite(self.loss).all() else "undefined"


def cut(terrain: Terrain, ends: tuple[Point, Point]) -> Slice:
    loss = terrain.surface.values(np.linspace(*ends, _SLICE))
    loss[~np.isfinite(loss)] = np.nan
    shares = np.linspace(0, 1, _SLICE)
    chord = (1 - shares) * loss[0] + shares * loss[-1]
    rounding = _ROUNDING * (abs(loss[0]) + abs(loss[-1]) + terrain.relief)
    return Slice(loss, chord, loss > chord + rounding)
