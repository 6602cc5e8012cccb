"""The reference: every optimizer and every surface, from the files that define them."""

import streamlit as st

from ravine.ui.reference_entries import optimizer_entry, surface_entry
from ravine.ui.reference_index import SURFACE, index

with st.container(horizontal=True, key="reference", gap="medium"):
    with st.container(width=230, key="reference-index", gap="xsmall"):
        section, key = index()
    # A key of its own, so that each entry opens scrolled to its top.
    with st.container(key=f"reference-entry-{section}-{key}", gap="xsmall"):
        (surface_entry if section == SURFACE else optimizer_entry)(key)
