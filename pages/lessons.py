"""The lessons, and a teacher's own deck: predict, play, explain."""

import streamlit as st

from ravine.lessons.lesson import DECK
from ravine.ui.deck import keep_in_browser, open_deck
from ravine.ui.deck_editor import deck_editor
from ravine.ui.presenter import present_deck, present_lesson

if st.query_params.get("lesson") != DECK:
    present_lesson()
else:
    deck = open_deck().deck
    if deck.scenes and "scene" in st.query_params:
        present_deck(deck)
    else:
        deck_editor()
    keep_in_browser()
