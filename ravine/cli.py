"""The `ravine` command."""

import argparse
import importlib
import pkgutil
import re
import sys
from collections.abc import Sequence

from ravine import commands, terminal
from ravine.errors import ScenarioError
from ravine.wording import LANGUAGES, Words

_BAD_INPUT = 2


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ravine", description="Race optimizers across 2D loss surfaces. The default is serve."
    )
    choices = parser.add_subparsers(metavar="COMMAND")
    for found in pkgutil.iter_modules(commands.__path__):
        # A command imports the core only when it runs, so that --help is quick.
        module = importlib.import_module(f"{commands.__name__}.{found.name}")
        command = choices.add_parser(found.name, help=module.__doc__, description=module.__doc__)
        command._negative_number_matcher = re.compile(r"-\.?\d")  # or -1e-3 is taken for an option
        module.add_arguments(command)
        command.add_argument("--lang", choices=LANGUAGES, help="the language of results and errors")
        command.set_defaults(main=module.main)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    given = list(sys.argv[1:] if argv is None else argv)
    if not given or (given[0].startswith("-") and given[0] not in ("-h", "--help")):
        given.insert(0, "serve")
    arguments = _parser().parse_args(given)
    arguments.words = Words(arguments.lang)
    try:
        arguments.main(arguments)
    except ScenarioError as error:
        terminal.tell(f"ravine: {error.message(arguments.words)}")
        return _BAD_INPUT
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        sys.stdout = None
    except KeyboardInterrupt:
        return 130
    return 0
