"""Equations, tables and source for an entry. Tables are Markdown, and hold no text of users'."""

import inspect
from collections.abc import Iterable, Sequence

import numpy as np

from optim_core.analysis.stationary import StationaryPoint
from optim_core.analysis.terrain import Terrain
from optim_core.engine.line_search import search
from optim_core.native import inlined
from optim_core.optimizer import Optimizer
from optim_core.parameter import Parameter
from ravine import equations
from ravine.gallery import BuiltIn
from ravine.result import Result, runner_labels
from ravine.scenario import SurfaceSpec
from ravine.scene import Ground
from ravine.wording import Words


def _table(heads: Sequence[str], rows: Iterable[Sequence[str]], words: Words) -> str:
    lines = [[words(f"reference.column.{head}") for head in heads], ["---"] * len(heads), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _number(value: float, scale: float = 0.0) -> str:
    """With what is only rounding, beside `scale`, shown as 0."""
    return "0" if abs(value) <= 1e-9 * scale else f"{value:.6g}".replace("-", "−")


def equation(optimizer: Optimizer) -> str:
    """Its lines as one block, with their first equals signs under each other."""
    rows = r" \\[3pt] ".join(line.replace("=", "&=", 1) for line in equations.symbolic(optimizer))
    return rf"\begin{{aligned}} {rows} \end{{aligned}}"


def formula(spec: SurfaceSpec) -> str:
    arguments = ", ".join(spec.reading.variables)
    if loss := spec.loss_reading:
        mean = r"f = \frac{1}{n} \sum_i \ell_i"
        return rf"p = {spec.latex}, \qquad \ell = {loss.latex}, \qquad {mean}"
    return f"f({arguments}) = {spec.latex}"


def sources(optimizer: Optimizer) -> dict[str, str]:
    """The functions that take its steps, by file."""
    searches = [search.function] if optimizer.line_search else []
    files: dict[str, list[str]] = {}
    for function in (optimizer.update, *inlined(optimizer.update), *searches):
        name = f"{function.__module__.replace('.', '/')}.py"
        files.setdefault(name, []).append(inspect.getsource(function))
    return {name: "\n\n".join(texts) for name, texts in files.items()}


def _parameter_table(rows: Iterable[tuple[Parameter, str, str]], words: Words) -> str:
    cells = [
        (f"{param.symbol} `{param.name}`", meaning, default, param.valid_range().replace("-", "−"))
        for param, meaning, default in rows
    ]
    return _table(("name", "meaning", "default", "valid"), cells, words)


def optimizer_parameters(optimizer: Optimizer, words: Words) -> str:
    def row(param: Parameter) -> tuple[Parameter, str, str]:
        keys = (f"reference.meaning.{param.name}", f"param.{param.name}")
        meaning = next((words(key) for key in keys if key in words), param.name)
        chosen = param is optimizer.rate and not optimizer.sets_own_rate
        return param, meaning, words("reference.chosen") if chosen else _number(param.default)

    return _parameter_table(map(row, optimizer.params), words)


def surface_parameters(surface: BuiltIn, words: Words) -> str:
    rows = ((p, surface.says(words, p.name), _number(p.default)) for p in surface.params)
    return _parameter_table(rows, words)


def curvatures(terrain: Terrain, point: StationaryPoint) -> np.ndarray | None:
    """The Hessian's eigenvalues, or None at a kink, where the slope jumps."""
    place, steps = np.array([point.x, point.y]), 1e-7 * terrain.size * np.eye(2)
    hessian, gradients = terrain.surface.hessians(place), terrain.surface.gradients
    measured = (gradients(place + steps) - gradients(place - steps)) / (2 * steps[0, 0])
    tolerance = 1e-3 * (np.abs(hessian).max() + terrain.relief / terrain.size**2)
    return np.linalg.eigvalsh(hessian) if np.abs(measured - hessian).max() <= tolerance else None


def stationary_table(ground: Ground, words: Words) -> str:
    terrain = ground.terrain

    def row(point: StationaryPoint) -> tuple[str, ...]:
        kind = words(f"kind.{'lowest' if point.lowest else point.kind}")
        # A degenerate point is placed less exactly, so more of its curvature is rounding.
        bends, usual = curvatures(terrain, point), 1e3 * terrain.relief / terrain.size**2
        return (
            kind if point.isolated else words("reference.in_trough", kind=kind),
            f"({_number(point.x, terrain.size)}, {_number(point.y, terrain.size)})",
            _number(point.loss, terrain.relief),
            words("reference.kink")
            if bends is None
            else ", ".join(_number(bend, max(usual, *np.abs(bends))) for bend in bends),
        )

    return _table(("kind", "place", "loss", "curvatures"), map(row, ground.stationary), words)


def results_table(result: Result, words: Words) -> str:
    rows = []
    for label, run in zip(runner_labels(result.scenario, words), result.runners, strict=True):
        rate = run.runner.params.get(run.runner.method.rate_name)
        rows.append((label, "–" if rate is None else _number(rate), run.verdict(words)))
    return _table(("runner", "rate", "outcome"), rows, words)
