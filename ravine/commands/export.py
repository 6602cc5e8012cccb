"""Save a race as a picture, an animation, an offline player, a table or a PyTorch script."""

import argparse
from pathlib import Path

from ravine import export, terminal
from ravine.errors import ScenarioError
from ravine.export.files import replacing
from ravine.figures.style import THEMES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    terminal.add_scenario_arguments(parser)
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        metavar="OUT",
        help=f"the file to write; its extension is the format: {', '.join(export.FORMATS)}",
    )
    parser.add_argument("--theme", choices=THEMES, default="light", help="default: light")


def main(arguments: argparse.Namespace) -> None:
    # The format and the file come first, so that a mistake in either costs no waiting.
    words, kind = arguments.words, export.format_of(arguments.output)
    if arguments.data and Path(arguments.data).resolve() == Path(arguments.output).resolve():
        raise ScenarioError("--output", "overwrites_data", path=arguments.output)
    with replacing(arguments.output) as out:
        from ravine.race import run

        scenario = terminal.read_scenario(arguments)
        with terminal.progress(words):
            result = run(scenario)
        with terminal.progress(words):
            notes = export.Job(result, words, arguments.theme).write(kind, out)
    for note in notes:
        terminal.tell(f"ravine: {note}")
