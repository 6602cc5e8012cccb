"""Puts the stage on a page."""

import secrets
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

    def commit() -> None:
        edit = state[key].commit
        state.acknowledged = edit["id"]
        error = session.attempt(
            lambda: edited(for_browser(session.scenario(slot)), edit["changes"]), slot
        )
        if error:
            session.notify(frame.explain(error, words))

    def receive() -> None:
        event = state[key].event
        if handler := (on or {}).get(event["name"]):
            handler(event.get("value"))

    fits = session.publish() if in_url else True
    with progress(words):
        data = Packer().pack(
            {
                "setup": setup(parts, words, layout, autoplay),
                "frame": frame.build(frame.Request(session.scenario(slot), words), parts),
                "session": state.setdefault("session_mark", secrets.token_hex(4)),
                "acknowledged": state.get("acknowledged"),
                "notice": state.pop("notice", None),
                "warning": None if fits else words("error.too_large_for_link"),
            }
        )
    _component(key=key, data=data, on_commit_change=commit, on_event_change=receive)
