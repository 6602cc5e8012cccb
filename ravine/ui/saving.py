"""A button that saves a JSON file as things stand at the click.

Streamlit's download button does not wait for a rerun, such as the one that a box starts when it is
left for the button. Its file would lack what was just typed, or be gone.
"""

import secrets
from collections.abc import Callable
from typing import Any

import streamlit as st

from ravine.paths import PACKAGE

_download = st.components.v2.component(
    "ravine_saving", js=(PACKAGE / "ui" / "saving.js").read_text("utf-8")
)


def save_button(
    label: str,
    name: str,
    content: Callable[[], bytes],
    on_saved: Callable[[], None] = lambda: None,
    **looks: Any,
) -> None:
    """`on_saved` is the one given at the click, and is called once the browser has the file."""
    state, pending = st.session_state, f"saving {name}"
    if st.button(label, **looks):
        file = {"ticket": secrets.token_hex(4), "name": name, "text": content().decode()}
        state[pending] = file, on_saved

    def done() -> None:
        if pending in state:
            state.pop(pending)[1]()

    if pending in state:
        file = state[pending][0]
        _download(key=f"saving-{file['ticket']}", data=file, on_saved_change=done)
