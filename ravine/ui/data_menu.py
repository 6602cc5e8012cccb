"""A data surface's model, its loss, and the visitor's own table."""

from typing import Any, Literal

import streamlit as st

from ravine.errors import ScenarioError
from ravine.moving import refitted
from ravine.scenario import Data, Scenario
from ravine.ui import session
from ravine.ui.typed_text import point_at

_HOLDOUTS = (0.0, 0.1, 0.2, 0.3, 0.5)
_DECIMALS: dict[str, Literal[".", ","] | None] = {"": None, "point": ".", "comma": ","}


def _refit(data: dict[str, Any] | None = None, **surface: Any) -> ScenarioError | None:
    """Changes what moves the minimum, so the window, the start and the rates are chosen anew."""
    now = session.scenario()

    def make() -> Scenario:
        settings = (now.surface.data or Data()).but(**data or {})
        return refitted(now.surface.but(data=settings, **surface), now)

    return session.attempt(make)


def _report(error: ScenarioError | None) -> None:
    st.session_state.data_error = error


def _typed(field: str) -> None:
    text = st.session_state[f"fit-{field}"].strip()
    base = session.scenario().surface.built_in
    own = text if text and text != (base and getattr(base, field)) else None
    st.session_state[f"fit-{field}-error"] = _refit(**{field: own})


def _set_holdout() -> None:
    now = session.scenario()
    data = (now.surface.data or Data()).but(holdout=st.session_state.holdout)
    _report(session.attempt(lambda: now.but(surface=now.surface.but(data=data))))


def _read_table(source: str | None = None) -> None:
    from ravine.tables import read_table  # its readers are slow to import

    state = st.session_state
    if source:
        given = state[source]
        if not given:
            return
        state.table_content = given if isinstance(given, str) else given.getvalue()
    state.table = state.table_summary = None
    try:
        state.table = read_table(state.table_content, _DECIMALS[state.get("decimal", "")])
    except ScenarioError as error:
        _report(error)
    else:
        _use_columns(None, None)


def _use_columns(*columns: str | None) -> None:
    state = st.session_state
    try:
        picked = state.table.pick(*columns or (state["column-input"], state["column-target"]))
    except ScenarioError as error:
        _report(error)
        return
    state["column-input"], state["column-target"] = picked.columns
    own = {"points": picked.points, "columns": picked.columns, "samples": None, "noise": None}
    _report(_refit(own))
    if not state.data_error:
        state.table_summary = (picked.points, picked)


def _drop_table() -> None:
    st.session_state.table = st.session_state.table_summary = None
    _report(_refit({"points": None, "columns": None}))


def table_summary() -> str:
    """What was read and left out, for as long as those points are the ones on the stage."""
    data = session.scenario().surface.data
    points, picked = st.session_state.get("table_summary") or (None, None)
    return picked.summary(session.words()) if picked and data and data.points == points else ""


def _own_table() -> None:
    words, state = session.words(), st.session_state
    st.file_uploader(
        words("data.upload"),
        type=["csv", "tsv", "txt", "xlsx"],
        key="table-file",
        on_change=_read_table,
        args=("table-file",),
    )
    st.text_area(
        words("data.paste"),
        height=68,
        key="table-text",
        on_change=_read_table,
        args=("table-text",),
    )
    if state.get("table_content"):
        with st.container(horizontal=True):
            for role in ("input", "target") if state.get("table") else ():
                key = f"column-{role}"
                choices = state.table.columns
                st.selectbox(
                    words(f"data.{role}"),
                    choices,
                    key=key,
                    on_change=_use_columns,
                    persist_state="session",
                )
            st.selectbox(
                words("data.decimal"),
                _DECIMALS,
                format_func=lambda name: words(f"data.decimal_{name or 'auto'}"),
                key="decimal",
                on_change=_read_table,
            )


def data_menu() -> None:
    words, state, spec = session.words(), st.session_state, session.scenario().surface
    if not spec.fit or not spec.data:
        return
    state.standardize = spec.data.standardize
    st.toggle(
        words("data.standardize"),
        key="standardize",
        on_change=lambda: session.notify_of(_refit({"standardize": state.standardize})),
    )
    box = st.popover(
        words("data.menu"), icon=":material/table:", key="data-open", on_change="rerun"
    )
    if not box.open:
        return
    with box, st.container(width=460, gap="small"):
        for field, text in zip(("model", "loss"), spec.fit, strict=True):
            key = f"fit-{field}"
            if key not in state or not state.get(f"{key}-error"):
                state[key], state[f"{key}-error"] = text, None
            st.text_input(words(f"data.{field}"), key=key, on_change=_typed, args=(field,))
            if error := state[f"{key}-error"]:
                point_at(error, state[key])
        state.holdout = spec.data.holdout
        st.segmented_control(
            words("data.holdout"),
            sorted({*_HOLDOUTS, spec.data.holdout}),
            format_func=lambda share: f"{share:.0%}",
            key="holdout",
            required=True,
            on_change=_set_holdout,
        )
        _own_table()
        if error := state.get("data_error"):
            point_at(error, "")
        if spec.data.points:
            st.button(words("data.drop"), on_click=_drop_table)
