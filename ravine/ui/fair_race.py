"""The button that starts the fair race. The race itself is static/pages/fair.js."""

import streamlit as st

from ravine.ui import session


def _press() -> None:
    st.session_state.fair_presses = st.session_state.get("fair_presses", 0) + 1


def fair_race_button() -> None:
    words = session.words()
    st.button(words("fair.title"), icon=":material/balance:", key="fair-race", on_click=_press)


def fair_race_part() -> dict[str, dict[str, int]]:
    """The stage tunes whenever the count of presses changes."""
    return {"fair": {"presses": st.session_state.get("fair_presses", 0)}}
