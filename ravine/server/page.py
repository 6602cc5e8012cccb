"""Streamlit's HTML page, made to start loading the stage at once."""

from functools import cache
from pathlib import Path

import streamlit as st

from ravine.server import assets

_ON_EVERY_STAGE = ("", "parts", "lens", "solid")  # folders of modules


@cache
def page_source() -> str:
    page = (Path(st.__file__).parent / "static" / "index.html").read_text("utf-8")
    folder = assets.folder()
    early = [
        f'<link rel="preload" as="script" href="{folder}{assets.PLOTLY}">',
        f'<script type="module" async src="{folder}early.js"></script>',
    ]
    for name in assets.files():
        if name.rpartition("/")[0] in _ON_EVERY_STAGE and name != assets.PLOTLY:
            how = (
                'rel="modulepreload" fetchpriority="low"'
                if name.endswith(".js")
                else 'rel="prefetch"'
            )
            early.append(f'<link {how} href="{folder}{name}">')
    return page.replace("</head>", "".join(early) + "</head>")
