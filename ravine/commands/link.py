"""Print the link that opens a scenario."""

import argparse

from ravine import terminal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    terminal.add_scenario_arguments(parser)
    parser.add_argument("--base", metavar="URL", help="the app's address, if not on this computer")


def main(arguments: argparse.Namespace) -> None:
    from ravine import links
    from ravine.scene import resolve

    scenario = resolve(terminal.read_scenario(arguments))
    language = {"lang": arguments.lang} if arguments.lang else {}
    print(links.link(scenario, arguments.base or links.DEFAULT_BASE, **language))
