"""The samples of a data surface: drawn or given, split, and standardized."""

from dataclasses import dataclass

import numpy as np

from optim_core.predictions import predictions
from optim_core.surface import Samples
from ravine.errors import ScenarioError
from ravine.scenario import Data, SurfaceSpec


@dataclass(frozen=True, eq=False)
class Dataset:
    points: np.ndarray  # (n, 2), as given
    held_out: np.ndarray  # a flag for each point
    shift: float  # the model sees (input - shift) / spread
    spread: float

    def samples(self, held_out: bool = False) -> Samples:
        inputs, targets = self.points[self.held_out == held_out].T
        return Samples((inputs - self.shift) / self.spread, targets)


def predicts_log_odds(spec: SurfaceSpec) -> bool:
    """Whether the loss reads the model's output as the log-odds of label 1."""
    base = spec.built_in
    labelled = base and base.data and base.data.targets == "labels"
    return bool(base and labelled and spec.fit and spec.fit[1] == base.loss)


def fitted_curves(
    spec: SurfaceSpec, data: Dataset, parameters: np.ndarray, inputs: np.ndarray
) -> np.ndarray:
    """Each row of parameters as a curve over raw inputs. For labels it is a probability."""
    assert spec.fit
    outputs = predictions(spec.fit[0], parameters, (inputs - data.shift) / data.spread)
    return (1 + np.tanh(outputs / 2)) / 2 if predicts_log_odds(spec) else outputs


def complete(spec: SurfaceSpec) -> Data:
    """The surface's data settings, with the recipe's defaults spelt out."""
    data, recipe = spec.data or Data(), spec.data_source.data
    assert recipe is not None
    if data.points:
        return data
    noise = recipe.noise if data.noise is None else data.noise
    return data.but(samples=data.samples or recipe.samples, noise=noise)


def _stream(seed: int, purpose: int) -> np.random.RandomState:
    # RandomState's numbers are frozen across NumPy releases, and saved links depend on them.
    return np.random.RandomState([seed, purpose])


def _drawn(spec: SurfaceSpec, data: Data) -> np.ndarray:
    source = spec.data_source
    recipe, count = source.data, data.samples
    assert recipe
    assert source.model
    assert count
    assert data.noise is not None
    inputs = _stream(data.seed, 0).uniform(*recipe.inputs, count)
    clean = predictions(source.model, np.array([recipe.truth]), inputs)[0]
    if recipe.targets == "labels":
        targets = (clean + data.noise * _stream(data.seed, 1).logistic(size=count) > 0) * 1.0
    else:
        targets = clean + data.noise * _stream(data.seed, 1).standard_normal(count)
    # Four decimals keep a link short once these points have been edited by hand.
    return np.stack([inputs, targets], axis=1).round(4)


def dataset(spec: SurfaceSpec) -> Dataset:
    data = complete(spec)
    points = np.array(data.points) if data.points else _drawn(spec, data)
    # Beyond 0 and 1 the cross-entropy has no lower bound.
    if predicts_log_odds(spec) and len(odd := np.flatnonzero(np.abs(points[:, 1] - 0.5) > 0.5)):
        value, place = float(points[odd[0], 1]), int(odd[0]) + 1
        raise ScenarioError("surface.data.points", "table.not_a_label", value=value, place=place)
    held_out = np.zeros(len(points), bool)
    count = min(round(data.holdout * len(points)), len(points) - 1)
    held_out[np.argsort(_stream(data.seed, 2).random_sample(len(points)))[:count]] = True
    if not data.standardize:
        return Dataset(points, held_out, 0.0, 1.0)
    inputs = points[~held_out, 0]
    if not np.ptp(inputs):
        raise ScenarioError("surface.data.standardize", "constant_feature")
    return Dataset(points, held_out, float(inputs.mean()), float(inputs.std()))
