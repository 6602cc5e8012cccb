"""The anatomy page's menu of pairs that are worth comparing."""

import streamlit as st

from ravine.anatomy.pairs import PRESETS, comparing
from ravine.result import optimizer_name
from ravine.scenario import Runner
from ravine.ui import session


def _compare() -> None:
    session.change(lambda: comparing(session.scenario(), st.session_state["compare"]))


def compare_menu() -> None:
    words = session.words()

    def title(pair: tuple[str, str]) -> str:
        first, second = (optimizer_name(Runner(optimizer=name), words) for name in pair)
        return words("anatomy.versus", first=first, second=second)

    st.menu_button(
        words("anatomy.compare"),
        PRESETS,
        format_func=title,
        key="compare",
        icon=":material/compare_arrows:",
        on_click=_compare,
    )
