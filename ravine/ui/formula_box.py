"""Typing a surface, and seeing how it was read."""

import streamlit as st

from optim_core.formula import Reading, RuleReading
from ravine.errors import ScenarioError
from ravine.ui import session
from ravine.ui.surface_picker import moved_to


def _typed() -> None:
    text, now = st.session_state.formula, session.scenario()
    st.session_state.pop("formula_error", None)
    if text.strip() and (error := session.attempt(lambda: moved_to({"formula": text}, now))):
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
        width=290,
    )
    with st.container(key="reading"):
        if loss := spec.loss_reading:
            st.markdown(f"$p = {spec.reading.latex}, \\quad \\ell = {loss.latex}$")
        else:
            st.markdown(f"$f = {spec.reading.latex}$")


def formula_feedback() -> None:
    """The refusal of the last formula, or what was assumed in reading it."""
    spec = session.scenario().surface
    with st.container(key="feedback", gap="xsmall"):
        if error := st.session_state.get("formula_error"):
            point_at(error, st.session_state.formula)
        elif spec.formula:
            show_notes(spec.reading)


def show_notes(reading: Reading | RuleReading) -> None:
    words = session.words()
    if notes := [words(f"note.{note.code}", **note.details) for note in reading.notes]:
        st.caption(session.plain(" ".join(notes)))


def point_at(error: ScenarioError, text: str) -> None:
    """An error's cause, and its line of the text with the offending character marked."""
    message = session.plain(error.cause(session.words()))
    if error.position is not None:
        before = text[: error.position].rpartition("\n")[2][-60:]
        here, after = (
            text[error.position :][:1].strip(),
            text[error.position + 1 :].partition("\n")[0],
        )
        marked = f":red-background[**&thinsp;{session.plain(here) or '␣'}&thinsp;**]"
        message += f"  \n{session.plain(before.lstrip())}{marked}{session.plain(after[:60])}"
    st.error(message, icon=":material/error:")
