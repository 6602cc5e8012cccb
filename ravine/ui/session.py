"""One visitor's scenario and language, kept in step with the URL."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import streamlit as st

from ravine import links
from ravine.errors import ScenarioError
from ravine.scenario import Scenario
from ravine.scene import default_scenario, resolve
from ravine.stage.edits import edited, for_browser
from ravine.ui.progress import progress
from ravine.wording import ENGLISH, LANGUAGES, Words

Make = Callable[[], Scenario | dict[str, Any]]

RACE = "scenario"  # the slot that most pages share; a page may keep a scenario in one of its own


def words() -> Words:
    return Words(st.session_state.get("language", ENGLISH))


def plain(text: str) -> str:
    """Text that Streamlit's Markdown will show as it is."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)


def scenario(slot: str = RACE) -> Scenario:
    """Always resolved."""
    if slot not in st.session_state:
        st.session_state[slot] = default_scenario()
    return st.session_state[slot]


def attempt(make: Make, slot: str = RACE) -> ScenarioError | None:
    """Makes a scenario the current one. If it is bad, returns why and changes nothing."""
    try:
        with progress(words()):
            st.session_state[slot] = resolve(make())
    except ScenarioError as error:
        return error
    if slot == RACE:
        st.session_state.unpublished = True
    return None


def change(make: Make) -> bool:
    """`attempt`, with the reason for a refusal shown on the stage."""
    notify_of(error := attempt(make))
    return error is None


def notify_of(error: ScenarioError | None) -> None:
    if error:
        notify(error.message(words()))


def notify(message: str) -> None:
    st.session_state.notice = message


def language_asked() -> str:
    asked = st.query_params.get("lang") or st.session_state.get("language") or st.context.locale
    language = re.split("[-_]", asked or "")[0].lower()
    return language if language in LANGUAGES else ENGLISH


def read_url() -> None:
    """Takes the language, and the scenario of a link that was just opened or gone back to."""
    st.session_state.query_changes = {}
    if not st.session_state.pop("language_chosen", False):
        st.session_state.language = language_asked()
    if "lang" in st.query_params or st.session_state.get("language_in_url"):
        st.session_state.language_in_url = True
        set_query("lang", st.session_state.language)

    token = st.query_params.get(links.PARAMETER)
    if token and token != st.session_state.get("token") and not st.session_state.get("unpublished"):
        st.session_state.token = token
        st.session_state.pop("formula_error", None)
        if error := attempt(lambda: edited(links.unpack(token), [])):
            notify(words()("stage.bad_link", cause=error.message(words())))


def choose_language(language: str) -> None:
    st.session_state.update(language=language, language_chosen=True, language_in_url=True)


def set_query(name: str, value: str | None) -> None:
    """None removes it. It takes effect at the next `write_url`."""
    st.session_state.query_changes[name] = value


def write_url() -> None:
    """Each write adds to the browser's history, so changes are written together, and only those."""
    now = st.query_params.to_dict()
    wanted = {k: v for k, v in (now | st.session_state.query_changes).items() if v is not None}
    st.session_state.query_changes = {}
    if wanted != now:
        st.query_params.from_dict(wanted)


def publish() -> bool:
    """Puts the scenario in the URL. False if it is too large to be there whole."""
    state = st.session_state
    if state.pop("unpublished", False) or "is_whole" not in state:
        state.token, state.is_whole = None, False
        try:
            state.token, state.is_whole = links.encode(scenario()), True
        except ScenarioError:
            # Naming the table that this server holds is still enough for Back and reload.
            with suppress(ScenarioError):
                state.token = links.pack(for_browser(scenario(), most_points=0))
    set_query(links.PARAMETER, state.token)
    write_url()
    return bool(state.is_whole)
