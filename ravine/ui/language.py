"""The language switch."""

import streamlit as st

from ravine.ui import session
from ravine.wording import LANGUAGES, Words


def language_switch() -> None:
    with st.container(key="languages", horizontal=True, width="content", gap=None):
        for language in LANGUAGES:
            if language != session.words().language:
                st.button(
                    Words(language)("language.name"),
                    type="tertiary",
                    icon=":material/translate:",
                    on_click=session.choose_language,
                    args=(language,),
                )
