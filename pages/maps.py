"""Maps: thousands of runs at once, over starts or over parameters."""

import streamlit as st

from ravine.ui import maps, session
from ravine.ui.shell import page_file
from ravine.ui.stage import stage
from ravine.ui.toolbar import EVENTS, toolbar

if maps.cell_was_opened():
    st.switch_page(page_file("race"))

toolbar()
shape = [param.name for param in session.scenario().surface.parameters]
knobs = [*shape, *(f"constant {name}" for name in shape), "samples", "steps", "noise"]
parts: dict[str, dict] = {name: {} for name in ("runs", "start", "runners", "projector")}
parts |= {
    "landscape": {"caption": False},
    "knobs": {"only": knobs},
    "maps": maps.settings().model_dump(mode="json"),
}
stage(parts, layout="maps", on=EVENTS | maps.MAP_EVENTS, autoplay=False)
