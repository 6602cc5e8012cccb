"""The reference's list of entries. The URL says which one is open."""

from pathlib import Path

import streamlit as st

from optim_core.optimizer import catalogue
from ravine.gallery import gallery
from ravine.ui import session

OPTIMIZER, SURFACE = SECTIONS = ("optimizer", "surface")  # also the URL's parameters

_STYLE = Path(__file__).with_name("reference.css").read_text("utf-8")


def _names(section: str) -> dict[str, str]:
    words = session.words()
    if section == SURFACE:
        return {key: surface.says(words, "name") for key, surface in gallery().items()}
    return {key: words.of(f"optimizer.{key}", o.text, "name") for key, o in catalogue().items()}


def _open(section: str, key: str | None = None) -> None:
    kept = {name: value for name, value in st.query_params.items() if name not in SECTIONS}
    st.query_params.from_dict({**kept, section: key or next(iter(_names(section)))})


def _style(section: str) -> str:
    pictures = (
        f".st-key-entry-surface-{name} button{{background-image:url(ravine/thumbnails/{name}.png)}}"
        for name in (gallery() if section == SURFACE else ())
    )
    return f"<style>{_STYLE}{''.join(pictures)}</style>"


def index() -> tuple[str, str]:
    """Shows the list, and returns the open entry's section and id."""
    words = session.words()
    section = SURFACE if SURFACE in st.query_params else OPTIMIZER
    names = _names(section)
    key = st.query_params.get(section) or next(iter(names))
    if key not in names:
        st.warning(session.plain(words("reference.unknown", name=key[:40])))
        key = next(iter(names))
    st.html(_style(section))

    with st.container(horizontal=True, gap="xsmall"):
        for other in SECTIONS:
            st.button(
                words(f"reference.section.{other}"),
                type="primary" if other == section else "secondary",
                width="stretch",
                on_click=_open,
                args=(other,),
            )
    with st.container(key="entries", gap=None):
        group = None
        for other, name in names.items():
            if section == SURFACE and gallery()[other].group != group:
                group = gallery()[other].group
                st.caption(words(f"group.{group}"))
            st.button(
                session.plain(name),
                key=f"entry-{section}-{other}",
                type="secondary" if other == key else "tertiary",
                width="stretch",
                on_click=_open,
                args=(section, other),
            )
    return section, key
