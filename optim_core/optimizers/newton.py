"""Newton's method: jump to where the local quadratic is flat, be that a minimum or not."""

from optim_core.engine.lanes import Lanes
from optim_core.optimizer import Optimizer
from optim_core.parameter import LR, Parameter


def update(s: Lanes) -> None:
    for i in range(s.size // 2):
        j = i + s.size // 2
        lr, damping = s.lr[i], s.damping[i]
        xx, yy, xy = s.h[i] + damping, s.h[j] + damping, s.h[s.size + i]
        size = abs(xx) + abs(yy) + abs(xy)
        xx, yy, xy = xx / size, yy / size, xy / size  # keeps the determinant in range
        det = xx * yy - xy**2
        if size == 0:
            ixx = iyy = ixy = 0.0
        elif abs(det) <= 1e-15 * (abs(xx * yy) + xy**2):
            # Singular: the pseudo-inverse moves only in the direction that has curvature.
            scale = lr / (size * (xx + yy) ** 2)
            ixx, iyy, ixy = scale * xx, scale * yy, scale * xy
        else:
            scale = lr / (size * det)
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
    scene={
        "surface": {"id": "saddle"},
        "start": [-3.6, 0.8],
        "steps": 60,
        "runners": [
            {"optimizer": "newton"},
            {"optimizer": "gd", "params": {"lr": 0.2}},
            {"optimizer": "bfgs"},
        ],
    },
    text={
        "en": {
            "name": "Newton",
            "summary": (
                "Jumps to the stationary point of the local quadratic, be that a minimum or not."
            ),
            "helps": (
                "It solves a quadratic in one step at any condition number. Near a minimum "
                "with positive curvature, each step doubles the correct digits."
            ),
            "fails": (
                "It goes to saddles and maxima as readily as to minima, and leaps far where "
                r"the curvature is small. Damping $\lambda$ turns it towards gradient descent."
            ),
            "frameworks": (
                "PyTorch, Keras and optax have no raw Newton step; SciPy guards it with a line "
                "search or a trust region. Here a singular Hessian gets its pseudo-inverse. "
                "The Hessian comes from the step's mini-batch, without the simulated noise."
            ),
            "mistakes": (
                "A negative determinant of the Hessian is the test for a saddle in two "
                "dimensions only. In general, look for eigenvalues of both signs."
            ),
            "paper": (
                "Simpson (1740), Essays on several curious and useful subjects in speculative "
                "and mix'd mathematicks"
            ),
        },
        "zh": {
            "name": "牛顿法",
            "summary": "直接跳到局部二次近似的驻点，不管它是不是极小值。",
            "helps": (
                "无论条件数多大，二次函数都一步解出。在曲率为正的极小值附近，每步都使有效数字翻倍。"
            ),
            "fails": (
                "它奔向鞍点和极大值，与奔向极小值一样快；曲率很小时会跳得很远。增大阻尼 "
                r"$\lambda$ 会使它接近梯度下降。"
            ),
            "frameworks": (
                "PyTorch、Keras 和 optax 都没有原始的牛顿法；SciPy 用线搜索或信赖域加以保护。这"
                "里海森矩阵奇异时使用伪逆。海森矩阵取自本步的小批量，不含模拟噪声。"
            ),
            "mistakes": (
                "用海森矩阵的行列式为负来判别鞍点，只适用于二维。一般情形要看特征值是否有正有负。"
            ),
        },
    },
)
