"""The entry point: `streamlit run app.py`."""

import streamlit as st

from ravine.server.lifespan import lifespan
from ravine.server.origin import MIDDLEWARE
from ravine.server.routes import routes


def main() -> None:
    from ravine.ui.shell import show_page  # here, so that the server is up before Numba loads

    show_page()


app = st.App(main, lifespan=lifespan, routes=routes(), middleware=MIDDLEWARE)
