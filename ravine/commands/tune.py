"""Tune every optimizer with the same budget, for a fair race."""

import argparse
import json

from ravine import terminal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    terminal.add_scenario_arguments(parser)
    add = parser.add_argument
    add("--parameters", choices=("rate", "all"), help="default: the learning rate only")
    add("--over", choices=("start", "spread"), help="this start, or several starts and seeds")
    add("--budget", type=int, metavar="N", help="settings tried for each optimizer")
    add("--rates", nargs=2, type=float, metavar=("FROM", "TO"), help="learning rates to search")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print the whole result as JSON")
    output.add_argument("--scenario", action="store_true", help="print the tuned scenario as JSON")


def main(arguments: argparse.Namespace) -> None:
    from ravine.fair_race import tune
    from ravine.race import run
    from ravine.result import runner_labels

    words, scenario = arguments.words, terminal.read_scenario(arguments)
    options = terminal.given_options(arguments, ("parameters", "over", "budget", "rates"))
    with terminal.progress(words):
        race = tune(scenario, **options)
    if arguments.json or arguments.scenario:
        print(json.dumps((race if arguments.json else race.scenario).to_dict(), allow_nan=False))
        return
    headings = (
        "stage.optimizer",
        "fair.chosen",
        "fair.range",
        "fair.width_heading",
        "stage.outcome",
    )
    rows = [[*map(words, headings), ""]]
    labels, runs = runner_labels(race.scenario, words), run(race.scenario).runners
    for label, tuned, raced in zip(labels, race.runners, runs, strict=True):
        working = [race.span(tuned, words), race.width(tuned, words)]
        rows.append([label, tuned.chosen(), *working, raced.verdict(words), tuned.remark(words)])
    print(race.terms(words))
    terminal.print_table(rows)
    print(words("fair.caution"))
