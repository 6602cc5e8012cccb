"""The row of discrete controls above a stage."""

from collections.abc import Callable

import streamlit as st

from ravine.ui.formula_box import formula_box, formula_feedback
from ravine.ui.runner_menu import add_runner_menu, open_rule, rule_editor
from ravine.ui.share_menu import share_menu
from ravine.ui.surface_picker import surface_picker

# For `stage(on=...)`, on any page with a toolbar.
EVENTS = {"edit_rule": open_rule}


def toolbar(*extras: Callable[[], None]) -> None:
    """`extras` are a page's own buttons."""
    with st.container(key="toolbar", horizontal=True, gap="xsmall", vertical_alignment="center"):
        surface_picker()
        formula_box()
        add_runner_menu()
        for extra in extras:
            extra()
        share_menu()
    formula_feedback()
    with st.container(key="panels"):
        rule_editor()
