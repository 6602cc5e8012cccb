"""Typing a surface, and seeing how it was read."""

import streamlit as st

from ravine.moving import with_formula
from ravine.ui import session
from ravine.ui.data_menu import data_menu, table_summary
from ravine.ui.typed_text import point_at, show_notes


def _typed() -> None:
    text, now = st.session_state.formula, session.scenario()
    st.session_state.pop("formula_error", None)
    if text.strip() and (error := session.attempt(lambda: with_formula(text, now))):
        st.session_state.formula_error = error


def formula_box() -> None:
    words, spec = session.words(), session.scenario().surface
    # The box follows the scenario, except that a refused text stays for mending.
    if "formula_error" not in st.session_state or "formula" not in st.session_state:
        st.session_state.formula = spec.formula or ""
        st.session_state.pop("formula_error", None)
    st.text_input(
        words("toolbar.formula"),
        key="formula",
        placeholder=words("toolbar.formula_hint"),
        label_visibility="collapsed",
        on_change=_typed,
        width=170 if spec.fit else 290,
    )
    data_menu()
    with st.container(key="reading"):
        if loss := spec.loss_reading:
            st.markdown(f"$p = {spec.latex}, \\quad \\ell = {loss.latex}$")
        else:
            st.markdown(f"$f = {spec.latex}$")


def formula_feedback() -> None:
    """The refusal of the last formula, or what was assumed in reading it."""
    spec = session.scenario().surface
    with st.container(key="feedback", gap="xsmall"):
        if error := st.session_state.get("formula_error"):
            point_at(error, st.session_state.formula)
        elif spec.formula:
            show_notes(spec.reading)
        elif summary := table_summary():
            st.caption(session.plain(summary))
