"""A scenario as the browser holds it, and the changes that the browser sends back."""

import threading
from collections.abc import Sequence
from typing import Any
from weakref import WeakValueDictionary

from cachetools import LRUCache

from optim_core import limits
from ravine.errors import ScenarioError, quoted
from ravine.scenario import Data, Runner, Scenario, parse

Change = tuple[str, Any]  # a dotted path, such as "runners.0.params.lr", and a value; None unsets

MOST_POINTS_SENT = 2000

# Larger tables stay here while a visitor's session holds them, and the latest a little longer, for
# Back and reload. The key is a hash of the content, so only someone who had the data can name it.
_held: WeakValueDictionary[str, Data] = WeakValueDictionary()
_recent: LRUCache[str, Data] = LRUCache(6 * limits.DATA_ROWS, lambda data: len(data.points or ()))
_lock = threading.Lock()


def for_browser(scenario: Scenario, most_points: int = MOST_POINTS_SENT) -> dict[str, Any]:
    data = scenario.surface.data
    if not data or len(data.points or ()) <= most_points:
        return scenario.to_dict()
    with _lock:
        _held[data.key] = _recent[data.key] = data
    fields = scenario.model_dump(mode="json", exclude_none=True, exclude={"surface": {"data"}})
    fields["surface"]["data"] = data.key
    return fields


def runner_path(runner: Runner) -> str:
    """By its style: its place in the list changes when another is removed, even mid-edit."""
    return f"runners.#{runner.style}"


def _apply(fields: Any, path: str, value: Any) -> None:
    place, (*parents, last) = fields, path.split(".")
    if path.startswith("runners.#"):
        _, style, *inner = path.split(".", 2)
        # One that has been removed needs no changes, so applying them twice does no harm.
        for runner in [each for each in fields["runners"] if f"#{each['style']}" == style]:
            if inner:
                _apply(runner, inner[0], value)
            elif value is None:
                fields["runners"].remove(runner)
            else:
                raise ValueError
        return
    for name in parents:
        place = place[int(name)] if isinstance(place, list) else place.setdefault(name, {})
    if isinstance(place, list):
        place[int(last)] = value
    elif value is None:
        place.pop(last, None)
    else:
        place[last] = value


def edited(fields: Any, changes: Sequence[Change]) -> Scenario:
    """The scenario that `for_browser` gave, with changes. It alters `fields`."""
    for path, value in changes:
        try:
            _apply(fields, path, value)
        except (AttributeError, LookupError, TypeError, ValueError):
            raise ScenarioError(quoted(path), "invalid.extra_forbidden") from None
    surface = fields.get("surface") if isinstance(fields, dict) else None
    if isinstance(surface, dict) and isinstance(key := surface.get("data"), str):
        if (data := _held.get(key)) is None:
            raise ScenarioError("", "data_gone")
        surface["data"] = data
    return parse(fields)
