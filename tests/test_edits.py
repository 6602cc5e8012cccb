"""The changes that a stage sends."""

import pytest

import ravine
from ravine.scene import resolve
from ravine.stage.edits import edited

RUNNERS = [{"optimizer": "gd", "params": {"lr": lr}} for lr in (0.1, 0.2, 0.3)]
SCENE = {"surface": {"id": "bowl"}, "runners": RUNNERS}


def rates(scenario):
    return {runner.style: runner.params["lr"] for runner in scenario.runners}


def test_changes_find_their_runner_after_a_removal_and_can_be_sent_twice():
    changes = [("runners.#0.params.lr", 9), ("runners.#0", None), ("runners.#1.params.lr", 0.5)]
    once = edited(resolve(SCENE).to_dict(), changes)
    assert rates(once) == rates(edited(once.to_dict(), changes)) == {1: 0.5, 2: 0.3}


@pytest.mark.parametrize("fields", [{}, {"runners": 3}, {"runners": [3]}, SCENE])
def test_a_runner_cannot_be_named_where_there_are_no_styles(fields):
    with pytest.raises(ravine.ScenarioError, match="not known"):
        edited(fields, [("runners.#0.clip", 1)])


def test_no_two_runners_share_a_style():
    with pytest.raises(
        ravine.ScenarioError, match=r"runners\[1\].style: Another runner has style 4"
    ):
        ravine.run(SCENE | {"runners": [runner | {"style": 4} for runner in RUNNERS]})
