"""Run a scenario and print how each optimizer fared."""

import argparse
import json

from ravine import terminal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    terminal.add_scenario_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print every path and loss as JSON")


def main(arguments: argparse.Namespace) -> None:
    from ravine.race import run
    from ravine.result import runner_labels

    words, scenario = arguments.words, terminal.read_scenario(arguments)
    with terminal.progress(words):
        result = run(scenario)
    if arguments.json:
        print(json.dumps(result.to_dict(), allow_nan=False))
        return
    columns = ("optimizer", "outcome", "steps", "final_loss", "evaluations")
    rows = [[*(words(f"stage.{column}") for column in columns), words("cli.end"), ""]]
    for label, each in zip(runner_labels(result.scenario, words), result.runners, strict=True):
        x, y = each.path[-1]
        rows.append(
            [
                label,
                f"{each.outcome}: {each.verdict(words)}",
                str(each.steps_needed),
                f"{each.loss[-1]:.6g}",
                each.cost,
                f"({x:.6g}, {y:.6g})",
                " ".join(f"{name}={value:g}" for name, value in each.runner.params.items()),
            ]
        )
    terminal.print_table(rows)
