"""Start the app and open it in the browser."""

import argparse
import os
import sys

from ravine.paths import SITE


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, metavar="N", help="default: 8501, or the next free one")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument("--lan", action="store_true", help="let other devices on the network in")
    parser.add_argument("--base-path", metavar="PATH", help="serve under a sub-path, for a proxy")


def main(arguments: argparse.Namespace) -> None:
    from streamlit.web.cli import main as streamlit

    if arguments.port is not None and not 0 <= arguments.port < 2**16:
        print(f"ravine: {arguments.words('server.bad_port', port=arguments.port)}", file=sys.stderr)
        raise SystemExit(2)
    options = {
        "server.port": arguments.port,
        "server.headless": "true" if arguments.no_browser else None,
        "server.address": "0.0.0.0" if arguments.lan else None,
        "server.baseUrlPath": arguments.base_path,
    }
    flags = [f"--{name}={value}" for name, value in options.items() if value is not None]
    os.chdir(SITE)  # or a settings file or an app.py in the user's folder would be taken for ours
    streamlit(["run", str(SITE / "app.py"), *flags], prog_name="ravine")
