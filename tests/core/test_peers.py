"""Paths equal those of PyTorch and optax (see make_fixtures.py), and ends printed in books."""

import json
from pathlib import Path

import numpy as np
import pytest

import ravine
from optim_core.optimizer import catalogue

HERE = Path(__file__).parent
PEERS = np.load(HERE / "peers.npz")
SCENARIOS = [json.loads(text) for text in PEERS["scenarios"]]
PUBLISHED = json.loads((HERE / "published.json").read_text())


def name(scenario):
    (runner,) = scenario["runners"]
    extra = runner.get("schedule", {}).get("kind", "clip" if "clip" in runner else "plain")
    return f"{runner['optimizer']}-{extra}-"


@pytest.mark.parametrize(
    ("scenario", "path"),
    list(zip(SCENARIOS, PEERS["paths"], strict=True)),
    ids=map(name, SCENARIOS),
)
def test_the_path_equals_the_peers(scenario, path):
    np.testing.assert_allclose(ravine.run(scenario).runners[0].path, path, rtol=0, atol=1e-9)


@pytest.mark.parametrize("case", PUBLISHED, ids=lambda case: case["id"])
def test_the_end_equals_the_published_one(case):
    end = ravine.run(case["scenario"]).runners[0].path[-1]
    np.testing.assert_allclose(end, case["end"], rtol=0, atol=case["tolerance"])


def test_every_optimizer_has_an_oracle():
    with_peer = {scenario["runners"][0]["optimizer"] for scenario in SCENARIOS}
    in_other_files = {"steepest", "cg", "bfgs", "newton", "sophia", "full_adagrad", "custom"}
    assert set(catalogue()) == with_peer | in_other_files
