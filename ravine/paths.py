"""Where app.py, pages/ and surfaces/ are: inside an installed package, or beside a checkout's."""

from pathlib import Path

PACKAGE = Path(__file__).parent
SITE = PACKAGE / "site" if (PACKAGE / "site").is_dir() else PACKAGE.parent
PAGES = ("race", "anatomy", "escape", "maps", "lessons", "reference")  # the first is at /
SHELL_STYLE = PACKAGE / "ui" / "shell.css"
