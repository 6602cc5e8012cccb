"""What exports say about a scene, since they have none of the controls that would show it."""

from collections.abc import Iterable, Mapping

from optim_core.parameter import Parameter
from ravine.scenario import Runner, Scenario
from ravine.wording import Words


def one_line(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def _values(values: Mapping[str, float], params: Iterable[Parameter], words: Words) -> list[str]:
    return [f"{p.symbol or words(f'param.{p.name}')} = {values[p.name]:g}" for p in params]


def title(scenario: Scenario, words: Words) -> str:
    spec = scenario.surface
    if spec.built_in and not (spec.model or spec.loss):
        return str(spec.built_in.says(words, "name"))
    return one_line("; ".join(spec.fit) if spec.fit else spec.formula or "")


def conditions(scenario: Scenario, words: Words) -> str:
    """What all runners share."""
    spec = scenario.surface
    parts = _values(spec.params, spec.parameters, words)
    if spec.data and spec.data.standardize:
        parts.append(words("export.standardized"))
    if scenario.noise:
        parts.append(f"{words('knob.noise')} = {scenario.noise:g}")
    return ", ".join(parts)


def settings(runner: Runner, words: Words) -> str:
    """The rate, the momentum, and whatever else is not at its default."""
    method = runner.method
    shown = [
        param
        for param in method.params
        if param.name in (method.rate_name, "rho") or runner.params[param.name] != param.default
    ]
    parts = _values(runner.params, shown, words)
    if runner.batch_size and runner.label:  # otherwise its name says so
        parts.append(f"{words('stage.batch')} {runner.batch_size}")
    if runner.schedule:
        parts.append(words(f"schedule.{runner.schedule.kind}"))
    if runner.clip:
        parts.append(f"{words('param.clip')} {runner.clip:g}")
    return ", ".join(parts)


def file_name(scenario: Scenario, kind: str) -> str:
    return f"ravine-{scenario.surface.id or 'formula'}.{kind}"
