"""Exporting the scene on screen."""

import secrets

import streamlit as st

from ravine import export
from ravine.errors import ScenarioError
from ravine.export.captions import file_name
from ravine.stage.frame import Request
from ravine.ui import session
from ravine.ui.progress import progress

_ICONS = {
    "png": "image",
    "svg": "shapes",
    "gif": "gif_box",
    "mp4": "movie",
    "html": "play_circle",
    "csv": "table",
    "py": "code",
}

# A download button's own callable could show no progress and no error. So the file is made first,
# and this presses its button.
_PRESS = """
let pressed;
export default function ({ data: { ticket } }) {
  const timer = setInterval(() => {
    const button = document.querySelector(`.st-key-export-${ticket} button:enabled`);
    if (!button) return;
    clearInterval(timer);
    if (pressed !== ticket) button.click();
    pressed = ticket;
  }, 30);
  return () => clearInterval(timer);
}
"""
_press = st.components.v2.component("ravine_download", js=_PRESS, isolate_styles=False)

# Zooming never reaches Streamlit, so the open menu asks the stage.
_READ_ZOOM = """
export default function ({ data: { known }, setStateValue }) {
  const zoom = document.querySelector(".rv-stage")?.stage.draft.options.landscape?.zoom ?? null;
  if (String(zoom) !== String(known)) setStateValue("zoom", zoom);
}
"""
_read_zoom = st.components.v2.component("ravine_zoom", js=_READ_ZOOM, isolate_styles=False)


def export_section() -> None:
    words = session.words()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{words('export.title')}**", width="stretch")
        is_dark = st.toggle(
            words("export.dark"),
            st.context.theme.type == "dark",
            key="export-dark",
            persist_state="session",
        )
    with st.container(horizontal=True, gap="xsmall"):
        asked = [
            kind
            for kind, icon in _ICONS.items()
            if st.button(words(f"export.format.{kind}"), icon=f":material/{icon}:", width=145)
        ]
        zoom = st.session_state.get("export-zoom", {}).get("zoom")
        _read_zoom(key="export-zoom", data={"known": zoom}, on_zoom_change=lambda: None)
    if zoom:
        st.caption(words("export.zoomed"))
    for kind in asked:
        _offer(kind, "dark" if is_dark else "light", zoom)


def _offer(kind: str, theme: str, zoom: list[float] | None) -> None:
    """The file lives until the next rerun."""
    words, scenario = session.words(), session.scenario()
    try:
        export.check_format(kind)
        with st.spinner(words("export.making", name=words(f"export.format.{kind}"))):
            with progress(words, st):
                result = Request(scenario, words).result
            with progress(words, st):
                content, notes = export.Job(result, words, theme, zoom).render(kind)
    except ScenarioError as error:
        st.error(session.plain(error.message(words)), icon=":material/error:")
        return
    name, ticket = file_name(scenario, kind), secrets.token_hex(4)
    size = (
        f"{len(content) / 1e6:.1f} MB" if len(content) > 1e6 else f"{-(-len(content) // 1000)} kB"
    )
    st.download_button(
        session.plain(words("export.download", name=name, size=size)),
        content,
        name,
        export.FORMATS[kind].mime,
        key=f"export-{ticket}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )
    _press(key="export-fetch", data={"ticket": ticket})
    if notes:
        st.info("  \n".join(map(session.plain, notes)))
