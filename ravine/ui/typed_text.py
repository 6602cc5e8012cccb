"""Feedback on typed text: what was assumed in reading it, or where it went wrong."""

import re

import streamlit as st

from optim_core.formula import Reading, RuleReading
from ravine.errors import ScenarioError
from ravine.ui import session


def show_notes(reading: Reading | RuleReading) -> None:
    words = session.words()
    if notes := [words(f"note.{note.code}", **note.details) for note in reading.notes]:
        st.caption(session.plain(" ".join(notes)))


def point_at(error: ScenarioError, text: str) -> None:
    """An error's cause, and its line of the text with the offending word or sign marked."""
    message = session.plain(error.cause(session.words()))
    if error.position is not None:
        before = text[: error.position].rpartition("\n")[2][-60:]
        rest = text[error.position :].partition("\n")[0]
        word = re.match(r"[A-Za-z]{1,20}|\S?", rest)
        here = word[0] if word else ""
        after = rest[len(here) :]
        marked = f":orange-background[**▸{session.plain(here)}**]"
        message += f"  \n{session.plain(before.lstrip())}{marked}{session.plain(after[:60])}"
    st.error(message, icon=":material/error:")
