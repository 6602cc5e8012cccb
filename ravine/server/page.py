"""Streamlit's HTML page, made to start loading the stage at once."""

import re
from functools import cache
from pathlib import Path

import streamlit as st

from ravine.paths import SHELL_STYLE
from ravine.server import assets

_ON_THE_RACE_PAGE = re.compile(r"((parts|lens)/)?\w+\.(js|css)|pages/fair\.\w+")


@cache
def page_source() -> str:
    page = (Path(st.__file__).parent / "static" / "index.html").read_text("utf-8")
    folder = assets.folder()
    early = [
        f'<link rel="preload" as="script" href="{folder}{assets.PLOTLY}">',
        f'<script type="module" async src="{folder}early.js"></script>',
        f'<script type="module" async src="{folder}history.js"></script>',
    ]
    for name in assets.files():
        if _ON_THE_RACE_PAGE.fullmatch(name):
            how = (
                'rel="modulepreload" fetchpriority="low"'
                if name.endswith(".js")
                else 'rel="prefetch"'
            )
            early.append(f'<link {how} href="{folder}{name}">')
    page = page.replace("./favicon.png", "ravine/icon.png")
    # The app sends this too, for addresses that Streamlit answers, but too late for the stage.
    style = f"<style>{SHELL_STYLE.read_text('utf-8')}</style>"
    return page.replace("</head>", "".join(early) + "</head>").replace("</body>", style + "</body>")
