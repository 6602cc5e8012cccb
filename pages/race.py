"""The race: tune optimizers live, and compare their paths and loss curves."""

from ravine.ui.stage import stage
from ravine.ui.toolbar import EVENTS, toolbar

toolbar()
stage(on=EVENTS)
