"""List the optimizers and surfaces, with their parameters' defaults."""

import argparse
from collections.abc import Iterable

from optim_core.parameter import Parameter
from ravine import terminal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def _defaults(params: Iterable[Parameter], searched: Parameter | None = None) -> str:
    return " ".join(f"{p.name}={'auto' if p is searched else f'{p.default:g}'}" for p in params)


def main(arguments: argparse.Namespace) -> None:
    from optim_core.optimizer import catalogue
    from ravine.gallery import gallery
    from ravine.result import optimizer_name
    from ravine.scenario import Runner

    words = arguments.words
    rows = [(words("cli.optimizers"), "", "")]
    for name in catalogue():
        runner = Runner(optimizer=name)
        method = runner.method
        defaults = _defaults(method.params, None if method.sets_own_rate else method.rate)
        rows.append((f"  {name}", optimizer_name(runner, words), defaults))
    rows.append((words("cli.surfaces"), "", ""))
    for name, surface in gallery().items():
        rows.append((f"  {name}", surface.says(words, "name"), _defaults(surface.params)))
    terminal.print_table(rows)
