"""Newton's method: jump to where the local quadratic is flat, be that a minimum or not."""

from optim_core.engine.lanes import Lanes
from optim_core.optimizer import Optimizer
from optim_core.parameter import LR, Parameter


def update(s: Lanes) -> None:
    for i in range(s.size // 2):
        j = i + s.size // 2
        xx, yy, xy = s.h[i] + s.damping[i], s.h[j] + s.damping[i], s.h[s.size + i]
        size = abs(xx) + abs(yy) + abs(xy)
        xx, yy, xy = xx / size, yy / size, xy / size  # keeps the determinant in range
        det = xx * yy - xy**2
        if size == 0:
            ixx = iyy = ixy = 0.0
        elif abs(det) <= 1e-15 * (abs(xx * yy) + xy**2):
            # Singular: the pseudo-inverse moves only in the direction that has curvature.
            scale = s.lr[i] / (size * (xx + yy) ** 2)
            ixx, iyy, ixy = scale * xx, scale * yy, scale * xy
        else:
            scale = s.lr[i] / (size * det)
            ixx, iyy, ixy = scale * yy, scale * xx, -scale * xy
        s.x[i] -= ixx * s.g[i] + ixy * s.g[j]
        s.x[j] -= ixy * s.g[i] + iyy * s.g[j]

        s.rate[i], s.rate[j], s.cross[i], s.cross[j] = ixx, iyy, ixy, ixy
        s.fresh[i], s.fresh[j] = s.g[i], s.g[j]


OPTIMIZER = Optimizer(
    id="newton",
    update=update,
    order=190,
    params=(
        LR.but(default=1.0, slider=(1e-3, 10)),
        Parameter("damping", "λ", 0.0, (0, 10), at_least=0),
    ),
    uses_hessian=True,
    sets_own_rate=True,
    equation=(r"<x> = <x-> - \rate{<matrix|\eta (H_t + \lambda I)^{-1}>} \cdot \fresh{<g>}",),
    text={
        "en": {"name": "Newton"},
        "zh": {"name": "牛顿法"},
    },
)
