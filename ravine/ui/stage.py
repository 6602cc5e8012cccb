"""Puts the stage on a page."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from ravine.server import assets
from ravine.stage import frame
from ravine.stage.edits import edited, for_browser
from ravine.stage.pack import Packer
from ravine.stage.setup import setup
from ravine.ui import session
from ravine.ui.progress import progress

# The component is only a loader, so that the real modules are cached files with real names.
_LOADER = """
const folder = new URL("%s", document.baseURI);
const loading = import(new URL("mount.js", folder));
export default function (component) {
  loading.then((module) => module.show(component));
  return () => loading.then((module) => module.remove(component));
}
"""
_component = st.components.v2.component(
    "ravine_stage", js=_LOADER % assets.folder(), isolate_styles=False
)


def stage(
    parts: frame.Parts | None = None,
    *,
    layout: str = "race",
    on: Mapping[str, Callable[[Any], None]] | None = None,
    slot: str = session.RACE,
    in_url: bool = True,
    autoplay: bool = True,
) -> None:
    """Shows the session's scenario.

    `parts` defaults to `frame.standard_parts()`. `on` handles what parts send with
    `stage.send(name, value)`; like any callback, a handler runs before the page's script.
    """
    state, words = st.session_state, session.words()
    parts = frame.standard_parts() if parts is None else parts
    key = f"stage-{layout}"

    def commit(changes: Any) -> None:
        error = session.attempt(lambda: edited(for_browser(session.scenario(slot)), changes), slot)
        if error:
            session.notify(frame.explain(error, words))

    fits = session.publish() if in_url else True
    with progress(words):
        data = Packer().pack(
            {
                "setup": setup(parts, words, layout, autoplay),
                "frame": frame.build(frame.Request(session.scenario(slot), words), parts),
                "handled": state.get("handled", {}),
                "notice": state.pop("notice", None),
                "warning": None if fits else words("error.too_large_for_link"),
            }
        )
    handlers = {"commit": commit, **(on or {})}
    _component(key=key, data=data, on_letter_change=lambda: _read_letter(key, handlers))


def _read_letter(key: str, handlers: Mapping[str, Callable[[Any], None]]) -> None:
    """Handles the messages of outbox.js that are new. It sends them until it hears that."""
    state = st.session_state
    # Streamlit forgets a stage on leaving its page, but still calls back for a letter under way.
    letter = state.get(key, {}).get("letter")
    if not letter:
        return
    for message in letter["messages"]:
        if message["number"] > state.get("handled", {}).get(letter["sender"], 0):
            if handler := handlers.get(message["name"]):
                handler(message["value"])
            state.handled = {letter["sender"]: message["number"]}
