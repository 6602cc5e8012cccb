"""Conjugate gradient, with Polak and Ribière's beta, restarted when it would not descend."""

from optim_core.engine.lanes import Lanes
from optim_core.optimizer import Optimizer


def update(s: Lanes) -> None:
    for i in range(s.size // 2):
        j = i + s.size // 2
        gx, gy, old_x, old_y = s.g[i], s.g[j], s.last_g[i], s.last_g[j]
        beta = (gx * (gx - old_x) + gy * (gy - old_y)) / (old_x**2 + old_y**2)
        slope = gx * (beta * s.p[i] - gx) + gy * (beta * s.p[j] - gy)
        if not (beta > 0 and slope < 0):  # also at the first step, where beta is not a number
            beta = 0.0
        for k in (i, j):
            carried = beta * s.p[k]
            s.d[k] = s.p[k] = carried - s.g[k]
            s.last_g[k] = s.g[k]

            s.rate[k], s.carried[k], s.fresh[k], s.beta[k] = 1.0, -carried, s.g[k], beta


OPTIMIZER = Optimizer(
    id="cg",
    update=update,
    order=50,
    line_search="exact",
    state={"p": "p_{#}", "last_g": "g_{#}"},
    notes={"beta": r"\beta_{#}"},
    equation=(
        r"<beta> = \max\left(0, \frac{g_t^\top (g_t - g_{t-1})}{g_{t-1}^\top g_{t-1}}\right)",
        r"<p> = \carried{<beta> \cdot <p->} - \fresh{<g>}",
        r"<x> = <x-> + \rate{<alpha>} \cdot <p>",
    ),
    scene={
        "surface": {"id": "ellipse", "params": {"kappa": 10}},
        "start": [-5, 0.5],
        "steps": 40,
        "runners": [{"optimizer": "cg"}, {"optimizer": "steepest"}],
    },
    text={
        "en": {
            "name": "Conjugate gradient",
            "summary": "Searches along a direction that does not undo the previous search.",
            "helps": (
                "It ends any positive-definite quadratic in two variables in two steps, "
                "whatever the condition number, and stores no matrix."
            ),
            "fails": (
                "It pays for its line searches in evaluations. Noise, or curvature that "
                "changes quickly, spoils the conjugacy."
            ),
            "frameworks": (
                "PyTorch, Keras and optax have no such optimizer. SciPy's `CG` uses the same "
                r"$\beta$ with an inexact search. Here a search stays on the step's mini-batch "
                "and ignores the simulated noise, which disturbs only the direction."
            ),
            "mistakes": (
                '- "At most $n$ steps" holds only for positive-definite quadratics, with exact '
                "searches.\n"
                "- It suits large problems well: it keeps only a few vectors."
            ),
            "paper": (
                "Polak and Ribière (1969), Note sur la convergence de méthodes de directions "
                "conjuguées"
            ),
        },
        "zh": {
            "name": "共轭梯度法",
            "summary": "沿着不会破坏上一次搜索成果的方向做线搜索。",
            "helps": "在二元正定二次函数上，无论条件数多大都只需两步，而且不用存矩阵。",
            "fails": "线搜索要付出额外的求值次数。噪声或快速变化的曲率会破坏共轭性。",
            "frameworks": (
                r"PyTorch、Keras 和 optax 都没有这个优化器。SciPy 的 `CG` 用同样的 $\beta$，但线"
                "搜索是非精确的。这里的线搜索始终使用本步的小批量；模拟噪声只干扰方向，不影响搜"
                "索。"
            ),
            "mistakes": (
                "- “至多 $n$ 步”只对正定二次函数、且线搜索精确时成立。\n"
                "- 它很适合大规模问题：只需保存几个向量。"
            ),
        },
    },
)
