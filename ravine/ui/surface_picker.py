"""The gallery of built-in surfaces."""

from collections.abc import Callable
from itertools import groupby

import streamlit as st

from ravine.gallery import gallery
from ravine.moving import with_built_in
from ravine.ui import session


def _pick(surface_id: str) -> None:
    session.change(lambda: with_built_in(surface_id, session.scenario()))
    st.session_state["gallery-open"] = False
    st.session_state.pop("formula_error", None)


def surface_picker(on_pick: Callable[[str], None] = _pick) -> None:
    words, built_in = session.words(), session.scenario().surface.built_in
    name = built_in.says(words, "name") if built_in else words("toolbar.own_formula")
    box = st.popover(name, icon=":material/landscape:", key="gallery-open", on_change="rerun")
    if not box.open:
        return
    pictures = "".join(
        f".st-key-pick-{name} button{{background-image:url(ravine/thumbnails/{name}.png)}}"
        for name in gallery()
    )
    with box, st.container(key="gallery", gap="xsmall"):
        st.html(f"<style>{pictures}</style>")
        for group, surfaces in groupby(gallery().values(), lambda surface: surface.group):
            with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
                st.markdown(f"**{words(f'group.{group}')}**", width=90)
                with st.container(horizontal=True, gap="xsmall"):
                    for surface in surfaces:
                        st.button(
                            session.plain(surface.says(words, "name")),
                            key=f"pick-{surface.id}",
                            type="primary" if surface is built_in else "secondary",
                            on_click=on_pick,
                            args=(surface.id,),
                        )
