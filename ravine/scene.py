"""A scenario made ready to run, with everything that it left open decided."""

import threading
from typing import TypeVar

import numpy as np
from cachetools import LRUCache, cached

from optim_core.analysis.framing import choose_start, choose_window
from optim_core.analysis.rates import working_rate
from optim_core.analysis.stationary import StationaryPoint, stationary_points
from optim_core.analysis.terrain import Terrain, Window
from optim_core.lazy import cached_property
from optim_core.plan import Plan
from optim_core.surface import Surface, fit_program, formula_program
from ravine import datasets
from ravine.errors import ScenarioError, blame
from ravine.fit_window import fit_window, thinned
from ravine.gallery import gallery
from ravine.scenario import Runner, Scenario, SurfaceSpec, parse
from ravine.scenario.base import Model, with_defaults

_SKETCH_SAMPLES = 1000

AnyModel = TypeVar("AnyModel", bound=Model)


class Ground:
    """A surface and what is known about it. Each part is computed when first asked for."""

    def __init__(self, spec: SurfaceSpec, start: tuple[float, float] | None) -> None:
        self.spec = spec
        self._start = start
        self._last_valued: tuple[float, float] | None = None
        self.constants = with_defaults(spec.params, spec.parameters)
        self.dataset = datasets.dataset(spec) if spec.fit else None
        if spec.fit and self.dataset:
            self.surface = Surface(fit_program(*spec.fit), samples=self.dataset.samples())
        else:
            self.surface = Surface(formula_program(*spec.source), self.constants)

    @cached_property
    def terrain(self) -> Terrain:
        with blame(self.field):
            window = self.spec.window or usual_window(self.spec)
            if not window and self.dataset:
                light = thinned(self.surface, _SKETCH_SAMPLES)
                window = fit_window(light, self._start) or choose_window(light, self._start)
            terrain = Terrain(self.surface, window or choose_window(self.surface, self._start))
        if not len(terrain.survey):
            raise ScenarioError(self.field, "no_finite_value")
        return terrain

    @cached_property
    def sketch(self) -> Terrain:
        """The terrain on a part of a large table: enough to choose a start and a rate by."""
        if not self.surface.samples or len(self.surface.samples) <= _SKETCH_SAMPLES:
            return self.terrain
        return Terrain(thinned(self.surface, _SKETCH_SAMPLES), self.terrain.window)

    @cached_property
    def stationary(self) -> list[StationaryPoint]:
        return stationary_points(self.terrain)

    @cached_property
    def curvatures(self) -> dict[tuple[float, float], float | None]:
        """The greatest curvature at each minimum, or None at a kink or on a flat floor."""
        minima = [(point.x, point.y) for point in self.stationary if point.kind == "minimum"]
        usual = (self.terrain.relief or 1) / self.terrain.size**2
        greatest = self.surface.greatest_curvatures(np.reshape(minima, (-1, 2))).tolist()
        smooth = (value if 1e-9 * usual < value < 1e9 * usual else None for value in greatest)
        return dict(zip(minima, smooth, strict=True))

    def has_value(self, point: tuple[float, float]) -> bool:
        if point != self._last_valued and not np.isfinite(self.surface.values(point)):
            return False
        self._last_valued = point  # a drag asks about the same start again and again
        return True

    @property
    def field(self) -> str:
        return "surface.formula" if self.spec.formula else "surface"


def usual_window(spec: SurfaceSpec) -> Window | None:
    """A built-in's own window, unless other data or another model has moved its minimum."""
    moved = spec.model or spec.loss or (spec.data and (spec.data.points or spec.data.standardize))
    return spec.built_in.window if spec.built_in and not moved else None


def _weight(ground: Ground) -> int:
    return 1 + (len(ground.dataset.points) // 2000 if ground.dataset else 0)


@cached(LRUCache(300, _weight), lock=threading.Lock())
def _ground(spec: SurfaceSpec, start: tuple[float, float] | None) -> Ground:
    return Ground(spec, start)


class Scene:
    def __init__(self, scenario: Scenario | dict) -> None:
        self.given = given = parse(scenario)
        framed = given.surface.window or usual_window(given.surface)
        self.ground = _ground(given.surface, None if framed else given.start)

    @property
    def surface(self) -> Surface:
        return self.ground.surface

    @property
    def terrain(self) -> Terrain:
        return self.ground.terrain

    @cached_property
    def start(self) -> tuple[float, float]:
        spec = self.given.surface
        if self.given.start:
            start = self.given.start
        elif spec.built_in and usual_window(spec):
            start = tuple(spec.built_in.scene["start"])
        else:
            with blame(self.ground.field):
                start = choose_start(self.ground.sketch)
        if not self.ground.has_value(start):
            _ = self.terrain  # a surface with no value anywhere is the deeper cause
            raise ScenarioError("start", "start_undefined", x=start[0], y=start[1])
        return start

    def params(self, runner: Runner) -> dict[str, float]:
        """All of a runner's parameters. A learning rate that was left out is searched for."""
        method = runner.method
        params = with_defaults(runner.params, method.params)
        if method.rate and method.rate_name not in runner.params and not method.sets_own_rate:
            params[method.rate_name] = working_rate(
                self.ground.sketch, self.plan(runner.but(params=params))
            )
        return params

    def plan(self, runner: Runner, starts: np.ndarray | None = None) -> Plan:
        """The run of one runner, from the scenario's start unless others are given."""
        given = self.given
        return Plan(
            optimizer=runner.method,
            params=self.params(runner),
            starts=np.array(self.start) if starts is None else starts,
            steps=given.steps,
            seeds=given.seed,
            noise=given.noise,
            batch_size=runner.batch_size or 0,
            schedule=runner.schedule.factors(given.steps) if runner.schedule else None,
            clip=runner.clip or 0.0,
        )

    @cached_property
    def scenario(self) -> Scenario:
        """The scenario with every value spelt out, so that it runs alike in any later release."""
        given, spec = self.given, self.given.surface
        taken = {runner.style for runner in given.runners}
        free = (style for style in range(len(given.runners) + len(taken)) if style not in taken)
        runners = [
            _changed(
                runner,
                params=self.params(runner),
                rule=runner.rule_text,
                style=next(free) if runner.style is None else runner.style,
                schedule=runner.schedule and runner.schedule.but(params=runner.schedule.values),
            )
            for runner in given.runners
        ]
        data = datasets.complete(spec) if spec.fit else None
        spec = _changed(spec, params=self.ground.constants, window=self.terrain.window, data=data)
        return _changed(given, surface=spec, start=self.start, runners=runners)


def _changed(model: AnyModel, **fields: object) -> AnyModel:
    """`but`, at no cost for a scenario that is resolved already, as it is during a drag."""
    olds = (getattr(model, name) for name in fields)
    same = all(old is new or old == new for old, new in zip(olds, fields.values(), strict=True))
    return model if same else model.but(**fields)


def resolve(scenario: Scenario | dict) -> Scenario:
    return Scene(scenario).scenario


def default_scenario(surface_id: str | None = None) -> Scenario:
    """The scene that shows what a built-in surface teaches."""
    built_in = gallery()[surface_id] if surface_id else next(iter(gallery().values()))
    return resolve({"surface": {"id": built_in.id}, **built_in.scene})
