"""Step anatomy: one step of two optimizers, as arrows, numbers and state."""

from ravine.ui import session
from ravine.ui.compare_menu import compare_menu
from ravine.ui.stage import stage
from ravine.ui.toolbar import EVENTS, toolbar

toolbar(compare_menu)
surface = session.scenario().surface
shape = [p.name if surface.built_in else f"constant {p.name}" for p in surface.parameters]
plain = ("runs", "start", "lens", "transport", "projector", "mathml")
parts: dict[str, dict] = {
    "anatomy": {},  # before the transport, which shows the speed that it sets
    **{name: {} for name in plain},
    "landscape": {"caption": False},
    "knobs": {"only": [*shape, "steps", "noise"]},
}
stage(parts, layout="anatomy", on=EVENTS, autoplay=False)
