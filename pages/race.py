"""The race: tune optimizers live, and compare their paths and loss curves."""

from ravine.stage.frame import standard_parts
from ravine.ui.fair_race import fair_race_button, fair_race_part
from ravine.ui.stage import stage
from ravine.ui.toolbar import EVENTS, toolbar

toolbar(fair_race_button)
stage(standard_parts() | fair_race_part(), on=EVENTS)
