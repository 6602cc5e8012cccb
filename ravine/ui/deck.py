"""The deck that a visitor is building, and the button that adds the race's scene to it."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from optim_core import limits
from ravine.errors import ScenarioError
from ravine.lessons.deck import Deck, DeckScene, read_deck
from ravine.lessons.lesson import DECK
from ravine.paths import PACKAGE
from ravine.ui import session
from ravine.ui.shell import page_file

Scenes = dict[str, DeckScene]  # in order, each under a key that its widgets keep when it moves

_MOST_BYTES_KEPT = 2**21  # browsers store about 5 MB for a site

_keeper = st.components.v2.component(
    "ravine_deck_keeper", js=(PACKAGE / "ui" / "deck_keeper.js").read_text("utf-8")
)


def keyed(scenes: list[DeckScene]) -> Scenes:
    return {secrets.token_hex(4): scene for scene in scenes}


@dataclass
class OpenDeck:
    deck: Deck = field(default_factory=lambda: Deck(scenes=[]))
    keys: list[str] = field(default_factory=list)
    in_file: Deck | None = None  # as it was last saved or loaded
    removed: tuple[int, DeckScene] | None = None  # for undoing
    error: ScenarioError | None = None  # why the last change was refused
    asked_browser: bool = False

    @property
    def scenes(self) -> Scenes:
        return dict(zip(self.keys, self.deck.scenes, strict=True))

    @property
    def unsaved(self) -> bool:
        return bool(self.keys) and self.deck != self.in_file

    def change(self, make: Callable[[], Scenes], **fields: Any) -> bool:
        """If the result would be no valid deck, it keeps the reason and changes nothing."""
        try:
            scenes = make()
            if len(scenes) > limits.DECK_SCENES:
                raise ScenarioError("", "deck_full", limit=limits.DECK_SCENES)
            deck = self.deck.but(scenes=list(scenes.values()), **fields)
            _ = deck.content  # what cannot be saved is not taken
        except ScenarioError as error:
            self.error = error
            return False
        self.deck, self.keys, self.error = deck, list(scenes), None
        return True

    def add_race(self, caption: str = "") -> None:
        scene = DeckScene(scenario=session.scenario())
        self.change(lambda: self.scenes | keyed([scene.but(caption=caption)]))

    def show_error(self) -> None:
        if self.error:
            st.error(session.plain(self.error.message(session.words())), icon=":material/error:")


def open_deck() -> OpenDeck:
    return st.session_state.setdefault("open_deck", OpenDeck())


def _restore() -> None:
    """Takes the browser's copy, which outlives the session and which other tabs may change."""
    own, kept = open_deck(), st.session_state.deck_keeper.kept
    added = {} if own.asked_browser else own.scenes  # before the first answer came
    own.asked_browser = True
    if not kept["text"]:
        return
    try:
        deck = read_deck(kept["text"].encode())
    except ScenarioError as error:
        own.error = error
        return
    own.change(lambda: keyed(deck.scenes) | added, title=deck.title)
    own.in_file = None if kept["unsaved"] else deck
    if kept.get("outgrown"):
        own.error = ScenarioError("", "deck_outgrown")


def keep_in_browser() -> None:
    """Call it once on a page that can change the deck."""
    own = open_deck()
    content = own.deck.content
    data = {
        "ask": not own.asked_browser,
        "unsaved": own.unsaved,
        # A copy that could not be read is left as it is, until there is something to replace it.
        "text": None if own.error and not own.keys else content.decode(),
    }
    if len(content) > _MOST_BYTES_KEPT:
        data |= {"text": None, "outgrown": True}
        if own.unsaved:
            st.warning(session.words()("deck.too_large_to_keep"), icon=":material/warning:")
    _keeper(key="deck_keeper", data=data, on_kept_change=_restore, height=0)


def _add() -> None:
    open_deck().add_race(st.session_state.deck_caption)
    if not open_deck().error:
        st.session_state.deck_caption = ""


def add_to_deck_button() -> None:
    """A caption and a button, for a menu on a page that shows the session's scenario."""
    words, own = session.words(), open_deck()
    st.text_input(
        words("deck.new_caption"),
        key="deck_caption",
        max_chars=limits.CAPTION_CHARACTERS,
        placeholder=words("deck.caption_hint"),
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(words("deck.add"), icon=":material/playlist_add:", on_click=_add)
        if own.keys:
            label = words("deck.open", count=len(own.keys))
            st.page_link(page_file("lessons"), label=label, query_params={"lesson": DECK})
    own.show_error()
    keep_in_browser()
