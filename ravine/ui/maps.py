"""The maps page's settings in the address, and what its stage sends back."""

from typing import Any

import streamlit as st

from ravine.errors import ScenarioError, blame
from ravine.maps.view import FIELDS, Settings
from ravine.scenario import Scenario
from ravine.scene import Scene
from ravine.stage.tasks import map_cell
from ravine.ui import session


def settings() -> Settings:
    """Those of the address, or on coming from another page, those last used."""
    state = st.session_state
    # Streamlit keeps a widget's key only while it is shown, so this tells arriving from going back.
    if "stage-maps" not in state and not any(name in st.query_params for name in FIELDS):
        state.map_settings = state.get("map_settings", Settings()).but(zoom=None)
    elif not state.pop("map_settings_changed", False):
        try:
            state.map_settings = Settings.from_query(st.query_params)
        except ScenarioError as error:
            session.notify_of(error)
    current: Settings = state.setdefault("map_settings", Settings())
    for name, value in current.to_query().items():
        session.set_query(name, value)
    return current


def _keep_settings(given: Any) -> None:
    try:
        with blame(""):
            kept = Settings.model_validate(given)
    except ScenarioError as error:
        session.notify_of(error)
    else:
        st.session_state.update(map_settings=kept, map_settings_changed=True)


def _open_cell(given: Any) -> None:
    def at_cell() -> Scenario:
        with blame(""):
            cell = map_cell.Options.model_validate(given)
        return map_cell.cell_scenario(Scene(session.scenario()), cell)

    st.session_state.cell_opened = session.change(at_cell)


def cell_was_opened() -> bool:
    return bool(st.session_state.pop("cell_opened", False))


MAP_EVENTS = {"map_settings": _keep_settings, "open_cell": _open_cell}
