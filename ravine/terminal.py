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

    if arguments.columns and arguments.data is None:
        raise ScenarioError("--columns", "needs_data_option")
    if arguments.file == arguments.data == "-":
        raise ScenarioError("--data", "input_taken")
    scenario = parse(read_json(_read(arguments.file)))
    if arguments.data is None:
        return scenario
    from ravine.tables import read_table, with_points

    picked = read_table(_read(arguments.data)).pick(*arguments.columns or ())
    fitted = with_points(scenario, picked)
    tell(picked.summary(arguments.words))
    has_rate = any(runner.method.rate_name in runner.params for runner in scenario.runners)
    if scenario.surface.window and scenario.start and has_rate:  # as in a file saved from the page
        tell(arguments.words("cli.settings_kept"))
    return fitted


def given_options(arguments: argparse.Namespace, names: tuple[str, ...]) -> dict[str, object]:
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}


def _printable(text: object) -> str:
    """A user's text must not be able to send commands to the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in str(text))


def tell(message: str) -> None:
    print(_printable(message), file=sys.stderr)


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
    cells = [[_printable(value) for value in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (
            cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)
        )
        print("  ".join(padded).rstrip())
