"""Escape: how long saddles and plateaus hold each optimizer."""

from ravine.stage.frame import standard_parts
from ravine.ui import escape
from ravine.ui.stage import stage
from ravine.ui.toolbar import EVENTS, toolbar

escape.begin()
toolbar()
parts = {name: own for name, own in standard_parts().items() if name not in ("curves", "fit")}
stage(
    parts | {"escape": {"can_return": escape.can_return()}},
    layout="escape",
    on=EVENTS | escape.EVENTS,
)
