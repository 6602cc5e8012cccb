"""Run every optimizer from a grid of starts, or over a grid of its parameters."""

import argparse
import csv
import json
import sys
from typing import TYPE_CHECKING

from ravine import terminal
from ravine.wording import Words

if TYPE_CHECKING:
    from ravine.maps.api import Maps

_OPTIONS = ("axes", "window", "resolution", "runners", "linear", "trapped")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    terminal.add_scenario_arguments(parser)
    add = parser.add_argument
    add("--axes", nargs="+", metavar="NAME", help="one or two parameters; default: the start")
    add("--window", nargs="+", type=float, metavar="EDGE", help="from and to, for each axis")
    add("--resolution", type=int, metavar="N", help="cells along each axis; default: 256")
    add("--runners", nargs="+", type=int, metavar="INDEX", help="from 0; default: all")
    add("--linear", action="store_true", help="space the parameters' values evenly")
    add("--trapped", action="store_true", help="count steps near a saddle or on flat ground")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print every cell as JSON")
    output.add_argument("--csv", action="store_true", help="print a row for each cell")


def main(arguments: argparse.Namespace) -> None:
    from ravine.maps.api import compute
    from ravine.maps.captions import lacking

    words, scenario = arguments.words, terminal.read_scenario(arguments)
    with terminal.progress(words):
        maps = compute(scenario, terminal.given_options(arguments, _OPTIONS))
    if maps.atlas.lacking:
        terminal.tell(lacking(maps.atlas, words))
    if arguments.trapped and maps.runners[0].trapped is None:
        terminal.tell(words("trap.none"))
    if arguments.json:
        print(json.dumps(maps.to_dict(), allow_nan=False))
    elif arguments.csv:
        _print_cells(maps)
    else:
        _print_summary(maps, words)


def _print_cells(maps: "Maps") -> None:
    """It holds no typed text, so a spreadsheet finds no formula in it."""
    writer = csv.writer(sys.stdout, lineterminator="\n")
    names = maps.atlas.options.axes or ("x", "y")
    for pane, sheet in zip(maps.atlas.panes, maps.runners, strict=True):
        columns = sheet.columns()
        if sheet is maps.runners[0]:
            writer.writerow(["runner", "optimizer", *names, *columns])
        across, *up = (values.tolist() for values in sheet.values)
        for row in range(sheet.shape[0]):
            fields = zip(
                across, *(column[row].tolist() for column in columns.values()), strict=True
            )
            head, height = [pane.index, pane.runner.optimizer], [values[row] for values in up]
            writer.writerows([*head, value, *height, *rest] for value, *rest in fields)


def _print_summary(maps: "Maps", words: Words) -> None:
    import numpy as np

    from ravine.maps.captions import percent
    from ravine.result import runner_labels

    labels, rows = runner_labels(maps.atlas.scene.given, words), []
    for pane, sheet in zip(maps.atlas.panes, maps.runners, strict=True):
        row = {name: percent(share) for name, share in sheet.shares.items()}
        steps = sheet.settled_step[sheet.settled_step >= 0]
        row["steps"] = f"{np.median(steps):g}" if len(steps) else "—"
        if sheet.trapped is not None:
            row["trapped"] = f"{np.median(sheet.trapped):g}"
        if pane.names:
            values = sheet.best_values() or {}
            row["fastest"] = " ".join(f"{name}={value}" for name, value in values.items()) or "—"
        rows.append([labels[pane.index], *row.values()])
    headings = [words("stage.optimizer"), *(words(f"maps.column.{name}") for name in row)]
    terminal.print_table([headings, *rows])
