"""What surrounds every page: navigation, language and style."""

import streamlit as st

from ravine.paths import PACKAGE, PAGES, SHELL_STYLE, SITE
from ravine.server.lifespan import imported
from ravine.wording import Words

_STYLE = SHELL_STYLE.read_text("utf-8")


_page_script = st.components.v2.component(
    "ravine_page", js=(PACKAGE / "ui" / "shell.js").read_text("utf-8"), isolate_styles=False
)


def page_file(name: str) -> str:
    """For `st.switch_page` and `st.page_link`."""
    return str(SITE / "pages" / f"{name}.py")


def show_page() -> None:
    st.set_page_config(page_title="Ravine", layout="wide")
    st.html(f"<style>{_STYLE}</style>")
    with st.container(key="scripts"):
        _page_script(key="page-script")
    imported.wait()
    from ravine.server.warm import first_scene_ready
    from ravine.ui import session
    from ravine.ui.language import language_switch

    with st.container(key="starting"):
        if not first_scene_ready.is_set():
            with st.spinner(Words(session.language_asked())("server.compiling")):
                first_scene_ready.wait()
    session.read_url()
    words = session.words()
    pages = [
        st.Page(page_file(name), title=words(f"page.{name}"), default=name == PAGES[0])
        for name in PAGES
    ]
    page = st.navigation(pages, position="top")
    language_switch()
    page.run()
    if session.RACE in st.session_state:  # so that a reload keeps it, on pages that do not show it
        session.publish()
    else:
        session.write_url()
