"""The list in which a deck's scenes are ordered, captioned and removed, and its file."""

from functools import partial
from typing import Any

import streamlit as st

from optim_core import limits
from ravine.errors import ScenarioError
from ravine.lessons import deck as decks
from ravine.lessons.deck import Deck, DeckScene
from ravine.lessons.lesson import DECK, lessons
from ravine.result import runner_labels
from ravine.stage.sections.runners import param_name
from ravine.ui import session
from ravine.ui.deck import keyed, open_deck
from ravine.ui.presenter import go
from ravine.ui.progress import progress
from ravine.ui.saving import save_button
from ravine.ui.share_link import STYLE
from ravine.ui.shell import page_file


def _edit(key: str, **fields: Any) -> None:
    own = open_deck()
    if key in own.keys:
        own.change(lambda: own.scenes | {key: own.scenes[key].but(**fields)})


def _typed(key: str, name: str) -> None:
    _edit(key, **{name: st.session_state[f"deck-{name}-{key}"]})


def _move(key: str, by: int) -> None:
    own = open_deck()
    order, scenes = [other for other in own.keys if other != key], own.scenes
    if key in own.keys:
        order.insert(max(0, own.keys.index(key) + by), key)
        own.change(lambda: {each: scenes[each] for each in order})


def _remove(key: str) -> None:
    own = open_deck()
    if key in own.keys:
        own.removed = own.keys.index(key), own.scenes[key]
        own.change(lambda: {other: scene for other, scene in own.scenes.items() if other != key})


def _retake(key: str) -> None:
    own = open_deck()
    if key in own.keys:
        own.removed = own.keys.index(key), own.scenes[key]
        _edit(key, scenario=session.scenario())


def _put_back() -> None:
    own = open_deck()
    if own.removed:
        (index, scene), items = own.removed, list(own.scenes.items())
        if own.change(lambda: dict(items[:index]) | keyed([scene]) | dict(items[index:])):
            own.removed = None


def _take(deck: Deck | None, append: bool = False) -> None:
    own = open_deck()
    st.session_state.deck_offered = None
    if deck and append:
        own.change(lambda: own.scenes | keyed(deck.scenes))
    elif deck and own.change(lambda: keyed(deck.scenes), title=deck.title):
        own.in_file, own.removed = own.deck, None


def _load(key: str) -> None:
    own, upload = open_deck(), st.session_state[key]
    st.session_state.deck_loads += 1  # a new uploader, so that the same file can be loaded again
    own.error = st.session_state.deck_offered = None
    if not upload:
        return
    try:
        with progress(session.words()):
            deck = decks.read_deck(upload.getvalue())
    except ScenarioError as error:
        own.error = error
        return
    if own.unsaved:
        st.session_state.deck_offered = deck
    else:
        _take(deck)


def _retitle() -> None:
    own = open_deck()
    own.change(lambda: own.scenes, title=st.session_state.deck_title)


def _saved(deck: Deck) -> None:
    open_deck().in_file = deck


def _offered_controls(scene: DeckScene) -> dict[str, str]:
    words, spec = session.words(), scene.scenario.surface
    methods = [runner.method for runner in scene.scenario.runners]
    names = {param.name: param_name(words, param) for method in methods for param in method.params}
    names |= {knob: words(f"knob.{knob}") for knob in ("start", "shared_rate", "steps", "noise")}
    names |= {"schedule": words("stage.schedule"), "clip": words("param.clip")}
    if spec.fit:
        names["batch_size"] = words("param.batch_size")
    for param in spec.parameters:
        if spec.built_in:
            names[param.name] = spec.built_in.says(words, param.name) or param.symbol
        else:
            names[f"constant {param.name}"] = param.symbol
    return names


def _summary(scene: DeckScene) -> str:
    words, spec = session.words(), scene.scenario.surface
    surface = spec.formula or spec.model or (spec.built_in and spec.built_in.says(words, "name"))
    runners = ", ".join(runner_labels(scene.scenario, words))
    return " ".join(f"{str(surface)[:60]} · {runners}".split())


def _scene_row(number: int, key: str, scene: DeckScene) -> None:
    words = session.words()

    def button(name: str, icon: str, action: Any, *args: Any, disabled: bool = False) -> bool:
        return st.button(
            words(f"deck.{name}"),
            key=f"deck-{name}-{key}",
            icon=f":material/{icon}:",
            type="tertiary",
            on_click=action,
            args=args,
            disabled=disabled,
        )

    def bound(name: str) -> dict[str, Any]:
        label = words(f"deck.{name}", number=number)
        return {
            "label": label,
            "key": f"deck-{name}-{key}",
            "on_change": _typed,
            "args": (key, name),
        }

    with st.container(border=True, key=f"deck-scene-{key}", gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{number}** &nbsp; {session.plain(_summary(scene))}", width="stretch")
            button("show", "play_arrow", go, DECK, number)
            button("up", "arrow_upward", _move, key, -1, disabled=number == 1)
            button("down", "arrow_downward", _move, key, 1, disabled=key == open_deck().keys[-1])
            if button("to_race", "edit", session.change, lambda: scene.scenario):
                st.switch_page(page_file("race"))
            button("retake", "sync", _retake, key)
            button("remove", "delete", _remove, key)
        caption, explanation, controls = st.columns([3, 3, 2])
        caption.text_area(
            **bound("caption"), value=scene.caption, max_chars=limits.CAPTION_CHARACTERS, height=90
        )
        explanation.text_area(
            **bound("explanation"),
            value=scene.explanation,
            max_chars=limits.EXPLANATION_CHARACTERS,
            height=90,
        )
        names = _offered_controls(scene)
        controls.multiselect(
            **bound("controls"),
            options=list(names),
            default=[name for name in scene.controls if name in names],
            format_func=lambda name: names.get(name, name),
            placeholder=words("deck.no_controls"),
        )


def _load_button() -> None:
    """The share menu's style makes an uploader one button, in the visitor's language."""
    words, key = session.words(), f"deck-file-{st.session_state.setdefault('deck_loads', 0)}"
    st.html(STYLE)
    st.html(f'<style>.st-key-share{{--open:"{words("deck.load")}"}}</style>')
    with st.container(key="share", width=96):
        st.file_uploader(
            words("deck.load"), key=key, on_change=_load, args=(key,), label_visibility="collapsed"
        )


def _file_row() -> None:
    words, own = session.words(), open_deck()
    st.session_state.deck_title = own.deck.title
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input(
            words("deck.title"),
            key="deck_title",
            max_chars=limits.LABEL_CHARACTERS,
            placeholder=words("deck.yours"),
            on_change=_retitle,
        )
        st.button(
            words("deck.present"),
            icon=":material/slideshow:",
            type="primary",
            disabled=not own.keys,
            on_click=go,
            args=(DECK, 1),
        )
        save_button(
            words("deck.save"),
            "ravine-deck.json",
            lambda: own.deck.content,
            partial(_saved, own.deck),
            icon=":material/download:",
            disabled=not own.keys,
        )
        _load_button()
        first = (next(iter(lessons())), 1)
        st.button(
            words("deck.to_lessons"), on_click=go, args=st.session_state.get("last_lesson", first)
        )


def _ask_before_replacing(deck: Deck) -> None:
    words = session.words()
    st.warning(words("deck.would_replace"), icon=":material/warning:")
    with st.container(horizontal=True):
        st.button(words("deck.append"), on_click=_take, args=(deck, True))
        st.button(words("deck.replace"), on_click=_take, args=(deck,))
        st.button(words("deck.cancel"), on_click=_take, args=(None,))


def deck_editor() -> None:
    words, own = session.words(), open_deck()
    with st.container(key="deck-editor", width=1200):
        _file_row()
        st.caption(words("deck.about", scenes=limits.DECK_SCENES, size=limits.FILE_BYTES >> 20))
        # Always one line, so that the first edit moves nothing from under the pointer.
        unsaved = f":orange[:material/warning:] {words('deck.unsaved')}"
        st.markdown(unsaved if own.unsaved else words("deck.saved"))
        with st.container():  # always there, so that a message moves no widget to a new place
            own.show_error()
            if offered := st.session_state.get("deck_offered"):
                _ask_before_replacing(offered)
        with st.container():
            for number, (key, scene) in enumerate(own.scenes.items(), 1):
                _scene_row(number, key, scene)
        with st.container(horizontal=True):
            st.button(words("deck.add_race"), icon=":material/playlist_add:", on_click=own.add_race)
            if own.removed:
                st.button(words("deck.put_back"), icon=":material/undo:", on_click=_put_back)
        st.space()
