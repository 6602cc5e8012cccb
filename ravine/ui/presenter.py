"""Presents the scene that the URL names, of a lesson or of the visitor's deck."""

import secrets
from collections.abc import Callable
from typing import Any

import streamlit as st

from ravine.errors import ScenarioError
from ravine.lessons.deck import Deck
from ravine.lessons.lesson import DECK, find_lesson, lessons, scene_index
from ravine.scenario import Scenario
from ravine.stage.edits import edited, for_browser, runner_path
from ravine.stage.frame import standard_parts
from ravine.stage.sections.lesson import fingerprint
from ravine.ui import session
from ravine.ui.stage import stage

_SLOT = "lesson_scenario"  # so that the race's scenario is left alone


def go(lesson: str, scene: int | None = None, phase: str = "predict") -> None:
    """Sets a scene up afresh. A deck without a scene is its editor."""
    st.session_state.pop("presented", None)
    st.session_state.opening_phase = phase
    query = st.query_params.to_dict() | {"lesson": lesson, "scene": str(scene or "")}
    query = {name: value for name, value in query.items() if value}
    if query != st.query_params.to_dict():
        st.query_params.from_dict(query)  # one write is one entry in the browser's history


def _refuse(error: ScenarioError) -> None:
    words = session.words()
    session.notify(words("stage.bad_link", cause=error.cause(words)))


def _scene_asked(count: int) -> int:
    try:
        return scene_index(st.query_params.get("scene", "1"), count)
    except ScenarioError as error:
        _refuse(error)
        return 0


def present_lesson() -> None:
    words, first = session.words(), next(iter(lessons().values()))
    if "lesson" not in st.query_params:
        go(*st.session_state.get("last_lesson", (first.id, 1)))
    try:
        lesson = find_lesson(st.query_params["lesson"])
        index = _scene_asked(len(lesson.scenes))
    except ScenarioError as error:
        _refuse(error)
        lesson, index = first, 0
    scene = lesson.scenes[index]
    st.session_state.last_lesson = (lesson.id, index + 1)
    _present({"lesson": lesson.id, "scene": index + 1}, lambda: scene.staged(words), scene.controls)


def present_deck(deck: Deck) -> None:
    index = _scene_asked(len(deck.scenes))
    scene = deck.scenes[index]
    own = scene.model_dump(include={"caption", "explanation"})
    own |= {"title": deck.title, "count": len(deck.scenes)}
    options = {"lesson": DECK, "scene": index + 1, "own": own}
    _present(options, lambda: scene.scenario, list(scene.controls), fingerprint(scene.scenario))


def _translate(staged: Scenario) -> None:
    """Renames the runners, and keeps what the class has tried so far."""
    labels = [(f"{runner_path(each)}.label", each.label) for each in staged.runners]
    session.attempt(lambda: edited(for_browser(session.scenario(_SLOT)), labels), _SLOT)
    st.session_state.presentation["original"] = fingerprint(staged)


def _present(
    options: dict[str, Any], make: Callable[[], Scenario], controls: list[str], content: str = ""
) -> None:
    state = st.session_state
    subject, language = (options, content), session.words().language
    if state.get("presented") != subject:
        session.notify_of(session.attempt(make, _SLOT))
        state.presentation = {
            "turn": secrets.token_hex(4),
            "phase": state.pop("opening_phase", "predict"),
            "original": fingerprint(session.scenario(_SLOT)),
        }
        state.presented = subject  # last, because a newer run may cut this one off at any line
    elif state.get("presented_in") != language:
        _translate(make())
    state.presented_in = language
    parts = standard_parts()
    parts |= {
        "landscape": {"caption": False},
        "runners": {"only": controls},
        "knobs": {"only": controls},
        "lens": {"only": []},
        "mathml": {},
        "lesson": options | state.presentation,
    }
    if "start" not in controls:
        del parts["start"]
    on = {"go": lambda place: go(*place)}
    stage(parts, layout="lesson", on=on, in_url=False, autoplay=False, slot=_SLOT)
