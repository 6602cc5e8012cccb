"""What users have stored must open to the same paths in every later release.

The files in stored/ are never rewritten. `paths.json` holds every fourth point of the paths that
the release which wrote them computed.
"""

import json
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest

import ravine
from ravine import links
from ravine.lessons.deck import read_deck
from ravine.scenario import parse, read_json

STORED = sorted(
    path for path in Path(__file__).parent.glob("stored/*/*") if path.name != "paths.json"
)


def scenarios(path):
    if path.suffix == ".txt":
        queries = (parse_qs(urlsplit(line).query) for line in path.read_text().splitlines())
        return [links.decode(query["s"][0]) for query in queries]
    if "deck" in path.name:
        return [scene.scenario for scene in read_deck(path.read_bytes()).scenes]
    return [parse(read_json(path.read_bytes()))]


@pytest.mark.parametrize("path", STORED, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_it_opens_to_the_same_paths(path):
    expected = json.loads((path.parent / "paths.json").read_text())[path.name]
    for scenario, paths in zip(scenarios(path), expected, strict=True):
        for run, points in zip(ravine.run(scenario).runners, paths, strict=True):
            np.testing.assert_allclose(run.path[::4], points, rtol=1e-8, atol=1e-10)


def test_a_scenario_file_opens_whole():
    path = Path(__file__).parent / "stored/v1/everything.json"
    stored, opened = (
        json.loads(path.read_text("utf-8")),
        ravine.run(*scenarios(path)).scenario.to_dict(),
    )
    assert {name: opened[name] for name in stored} == stored
