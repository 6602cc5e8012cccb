"""A scenario as URL-safe text: its JSON, compressed with zlib, in base64url."""

import base64
import json
import zlib
from typing import Any
from urllib.parse import urlencode

from optim_core import limits
from ravine.errors import ScenarioError
from ravine.scenario import Scenario, parse, read_json

PARAMETER = "s"
DEFAULT_BASE = "http://localhost:8501/"
_MOST_BYTES = 2**20  # of JSON, so that a short link cannot unpack to a huge one


def pack(fields: dict[str, Any]) -> str:
    """Raises ScenarioError if the fields are too large for a link."""
    content = json.dumps(fields, separators=(",", ":"), ensure_ascii=False).encode()
    token = base64.urlsafe_b64encode(zlib.compress(content, 9)).decode().rstrip("=")
    if len(token) > limits.LINK_CHARACTERS or len(content) > _MOST_BYTES:
        raise ScenarioError("", "too_large_for_link")
    return token


def unpack(token: str) -> Any:
    if len(token) > limits.LINK_CHARACTERS:
        raise ScenarioError("", "link_too_long", limit=limits.LINK_CHARACTERS)
    unpacker = zlib.decompressobj()
    try:
        content = unpacker.decompress(base64.urlsafe_b64decode(token + "=="), _MOST_BYTES)
    except (ValueError, zlib.error):
        raise ScenarioError("", "link_damaged") from None
    if not unpacker.eof:
        raise ScenarioError("", "link_damaged")
    return read_json(content)


def encode(scenario: Scenario) -> str:
    points = scenario.surface.data and scenario.surface.data.points
    if len(points or ()) > limits.LINK_CHARACTERS:  # spares compressing it to find out
        raise ScenarioError("", "too_large_for_link")
    fields = scenario.model_dump(mode="json", exclude_defaults=True)
    # A later release may have other defaults for what decides a run, so those are spelt out.
    return pack(fields | {"version": scenario.version, "steps": scenario.steps})


def decode(token: str) -> Scenario:
    return parse(unpack(token))


def link(scenario: Scenario, base: str = DEFAULT_BASE, **query: str) -> str:
    joint = "&" if "?" in base else "?"
    return base + joint + urlencode({PARAMETER: encode(scenario), **query})
