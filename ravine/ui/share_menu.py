"""The Share menu: a link, a scenario file, and exports. Closed, it costs one button."""

from functools import partial

import streamlit as st

from ravine.errors import quoted
from ravine.export.captions import file_name
from ravine.export.saved import scenario_file
from ravine.scenario import parse, read_json
from ravine.ui import session
from ravine.ui.deck import add_to_deck_button
from ravine.ui.export_menu import export_section
from ravine.ui.saving import save_button
from ravine.ui.share_link import STYLE, code_dialog, link_section

_OPEN = "share-open"


def _load(key: str) -> None:
    state, words = st.session_state, session.words()
    if (file := state[key]) is None:
        return
    state.files_loaded = state.get("files_loaded", 0) + 1  # an empty box, for the same file again
    if error := session.attempt(lambda: parse(read_json(file.getvalue()))):
        name, cause = quoted(file.name), error.message(words)
        state.file_error = words("share.bad_file", name=name, cause=cause)
    else:
        state[_OPEN] = False
        state.pop("formula_error", None)


def _file_section() -> None:
    state, words, scenario = st.session_state, session.words(), session.scenario()
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        st.markdown(f"**{words('share.file')}**", width="stretch")
        save_button(
            words("share.save"),
            file_name(scenario, "json"),
            partial(scenario_file, scenario),
            icon=":material/save:",
        )
        key = f"scenario-file-{state.get('files_loaded', 0)}"
        st.file_uploader(
            words("share.load_name"),
            key=key,
            on_change=_load,
            args=(key,),
            label_visibility="collapsed",
            width=96,
        )
    # The uploader's own words are English only, so share.css shows this in their place.
    st.html(f'<style>.st-key-share{{--open:"{words("share.load")}"}}</style>')
    if error := state.pop("file_error", None):
        st.error(session.plain(error), icon=":material/error:")


def share_menu() -> None:
    box = st.popover(
        session.words()("share.menu"), icon=":material/share:", key=_OPEN, on_change="rerun"
    )
    if box.open:
        with box, st.container(key="share", width=450, gap="small"):
            st.html(STYLE)
            link_section(_OPEN)
            _file_section()
            with st.container(gap="small"):  # what it adds must not displace what follows
                export_section()
            add_to_deck_button()
    code_dialog()
