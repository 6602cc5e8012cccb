"""Opening the escape page's own scenes, without losing the visitor's."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from ravine.scenario import Scenario
from ravine.traps import SCENES, escape_scenario
from ravine.ui import session


def begin() -> None:
    """A visitor who arrives here first has no scene to lose, and gets the saddle."""
    if "scenario" not in st.session_state:
        session.change(lambda: escape_scenario(SCENES[0]))
    if can_return() and st.session_state.put_aside == session.scenario():  # by the Back button
        del st.session_state.put_aside


def can_return() -> bool:
    return "put_aside" in st.session_state


def _is_untouched(scenario: Scenario) -> bool:
    name = scenario.surface.id
    return name in SCENES and scenario == escape_scenario(name).but(view=scenario.view)


def _open_scene(surface_id: str) -> None:
    now = session.scenario()
    if surface_id not in SCENES:
        return
    view = now.view.but(lens=None, chord=None)
    if not session.change(lambda: escape_scenario(surface_id).but(view=view)):
        return
    # Playing with one of this page's scenes must not push out the one that the visitor brought.
    state = st.session_state
    if not _is_untouched(now) and not (can_return() and now.surface.id in state.opened_since):
        state.put_aside, state.opened_since = now, set()
    state.setdefault("opened_since", set()).add(surface_id)


def _return(_value: None) -> None:
    if can_return():
        session.change(lambda: st.session_state.pop("put_aside"))


EVENTS: dict[str, Callable[[Any], None]] = {"open_scene": _open_scene, "return": _return}
