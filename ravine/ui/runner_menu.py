"""Adding runners, and editing a typed rule."""

import streamlit as st

from optim_core import limits
from optim_core.formula import read_rule
from optim_core.optimizer import catalogue
from optim_core.optimizers.custom import STARTERS
from ravine.result import optimizer_name
from ravine.scenario import Runner
from ravine.scenario.runner import CUSTOM
from ravine.ui import session
from ravine.ui.typed_text import point_at, show_notes


def _add() -> None:
    now, name = session.scenario(), st.session_state["add-runner"]
    is_added = session.change(lambda: now.but(runners=[*now.runners, Runner(optimizer=name)]))
    if is_added and name == CUSTOM:
        open_rule(session.scenario().runners[-1].style)


def add_runner_menu() -> None:
    words = session.words()
    st.menu_button(
        words("toolbar.add_runner"),
        sorted(catalogue(), key=lambda name: name != CUSTOM),  # last, it would be out of sight
        format_func=lambda name: optimizer_name(Runner(optimizer=name), words),
        key="add-runner",
        icon=":material/add:",
        on_click=_add,
        disabled=len(session.scenario().runners) >= limits.RUNNERS,
    )


def open_rule(style: int | None) -> None:
    for runner in session.scenario().runners:
        if runner.style == style and runner.rule is not None:
            st.session_state.update(editing=(style, runner.rule), rule=runner.rule, rule_error=None)


def _edited_index() -> int | None:
    """Found afresh, since runners may have been removed or replaced while the editor is open."""
    known = [(runner.style, runner.rule) for runner in session.scenario().runners]
    editing = st.session_state.get("editing")
    return known.index(editing) if editing in known else None


def _close_rule() -> None:
    st.session_state.pop("editing", None)


def _apply_rule() -> None:
    now, index, text = session.scenario(), _edited_index(), st.session_state.rule
    if index is None:
        return

    def with_rule() -> dict:
        runner = now.runners[index].but(rule=text, params={}, schedule=None)
        old, names = now.runners[index], [param.name for param in runner.method.params]
        kept = {name: value for name, value in old.params.items() if name in names}
        if st.session_state.pop("rule_is_new", False):
            kept = {}
        runner = runner.but(params=kept, schedule=old.schedule if runner.method.rate else None)
        return {**dict(now), "runners": [*now.runners[:index], runner, *now.runners[index + 1 :]]}

    st.session_state.rule_error = session.attempt(with_rule)
    runner = session.scenario().runners[index]
    st.session_state.editing = (runner.style, runner.rule)


def _start_from(name: str) -> None:
    st.session_state.update(rule=STARTERS[name], rule_is_new=True)
    _apply_rule()


def rule_editor() -> None:
    """A panel beside the stage while a rule is open, so that each edit can be seen racing."""
    words, index = session.words(), _edited_index()
    runners = session.scenario().runners
    if index is None or (rule := runners[index].rule) is None:
        _close_rule()
        return
    st.session_state.setdefault("rule", rule)  # Streamlit forgets it on a change of page
    with st.container(key="rule-editor", border=True, gap="small"):
        with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
            st.caption(words("rule.start_from"), width="content")
            for name in STARTERS:
                st.button(words(f"rule.starter.{name}"), on_click=_start_from, args=(name,))
        st.text_area(words("rule.title"), key="rule", on_change=_apply_rule, height=130)
        if error := st.session_state.get("rule_error"):
            point_at(error, st.session_state.rule)
        reading = read_rule(rule)
        st.latex(r"\begin{array}{l}" + r" \\ ".join(reading.latex) + r"\end{array}")
        show_notes(reading)
        st.caption(words("rule.help"))
        with st.container(horizontal=True):
            st.button(words("rule.apply"), type="primary")  # leaving the box is what applies it
            st.button(words("rule.close"), on_click=_close_rule)
