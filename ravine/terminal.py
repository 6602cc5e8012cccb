"""What CLI commands share: reading a scenario, showing progress, and printing tables."""

import argparse
import sys
import time
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from optim_core import limits
from ravine.errors import ScenarioError
from ravine.wording import Words

if TYPE_CHECKING:
    from ravine.scenario import Scenario


def add_scenario_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a scenario file, or - for standard input")
    parser.add_argument("--data", metavar="CSV", help="a table to fit (CSV, TSV or xlsx)")
    parser.add_argument(
        "--columns",
        nargs=2,
        metavar=("INPUT", "TARGET"),
        help="default: the first two numeric ones",
    )


def _read(path: str) -> bytes:
    """One byte past the limit is enough to refuse a file."""
    try:
        with sys.stdin.buffer if path == "-" else open(path, "rb") as file:
            return file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise ScenarioError("", "file_unreadable", path=path, reason=error.strerror) from None


def read_scenario(arguments: argparse.Namespace) -> "Scenario":
    from ravine.scenario import parse, read_json

    scenario = parse(read_json(_read(arguments.file)))
    if arguments.data is None:
        return scenario
    from ravine.tables import read_table, with_points

    picked = read_table(_read(arguments.data)).pick(*arguments.columns or ())
    print(picked.summary(arguments.words), file=sys.stderr)
    return with_points(scenario, picked)


@contextmanager
def progress(words: Words) -> Iterator[None]:
    """A percentage on a terminal, for work that turns out to be long."""
    from optim_core.work import Work

    due, shown = time.monotonic() + 0.3, False

    def report(share: float) -> None:
        nonlocal due, shown
        if time.monotonic() > due:
            due, shown = time.monotonic() + 0.1, True
            print(f"\r{words('stage.working')} {share:4.0%}", end="", file=sys.stderr, flush=True)

    try:
        with Work(report if sys.stderr.isatty() else None):
            yield
    finally:
        if shown:
            print("\r\033[K", end="", file=sys.stderr)


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)


def print_table(rows: Sequence[Sequence[object]]) -> None:
    # A label must not be able to send commands to the terminal.
    cells = [["".join(c if c.isprintable() else " " for c in str(v)) for v in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (
            cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)
        )
        print("  ".join(padded).rstrip())
