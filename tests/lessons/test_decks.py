import json

import pytest

from optim_core import limits
from ravine.errors import ScenarioError
from ravine.lessons.deck import read_deck
from ravine.ui.deck import OpenDeck, keyed
from ravine.wording import LANGUAGES, Words

SCENARIO = {"surface": {"formula": "x^2 + 3y^2"}, "start": [1, 2], "runners": [{"optimizer": "gd"}]}
SCENE = {"caption": "<b>谁先到?</b> $x$ {0}", "explanation": "a\nb", "scenario": SCENARIO}


def file(*scenes, **fields):
    return json.dumps({"version": 1, "scenes": scenes, **fields}).encode()


def test_a_saved_deck_loads_unchanged_with_every_value_spelt_out():
    deck = read_deck(file(SCENE, {"scenario": SCENARIO, "controls": []}, title="第 1 讲"))
    assert read_deck(deck.content) == deck
    first, second = json.loads(deck.content)["scenes"]
    assert (first["caption"], first["explanation"]) == (SCENE["caption"], "a\nb")
    assert second["controls"] == []
    assert "lr" in first["scenario"]["runners"][0]["params"]


BAD = {
    "cut off": (file(SCENE)[:-9], "ends too soon"),
    "a picture": (b"\x89PNG\r\n\x1a\n\xff", "not JSON"),
    "a list": (b"[]", "must be an object"),
    "a scenario": (json.dumps(SCENARIO).encode(), "single scene, not a deck"),
    "later format": (file(SCENE, version=2, theme=1), "format version 2"),
    "misspelt": (file(SCENE, SCENE | {"captoin": ""}), r"scenes\[1\].captoin: .* not known"),
    "long caption": (file(SCENE | {"caption": "x" * 301}), r"scenes\[0\].caption: .* 300"),
    "half a character": (file(SCENE | {"caption": "\ud83d"}), r"scenes\[0\].caption"),
    "too many": (file(*[SCENE] * 101), "scenes: .* limit is 100"),
    "too large": (b" " * (limits.FILE_BYTES + 1), "limit of 16 MB"),
    "no optimizer": (
        file(SCENE, {"scenario": SCENARIO | {"runners": [{"optimizer": "addam"}]}}),
        r"scenes\[1\].scenario.runners\[0\].optimizer: .*“adam”",
    ),
    "cannot start": (
        file(SCENE, {"scenario": SCENARIO | {"surface": {"formula": "sqrt(-x) + y^2"}}}),
        r"scenes\[1\].scenario.start: ",
    ),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_names_its_fault(name):
    content, fault = BAD[name]
    with pytest.raises(ScenarioError, match=fault) as refusal:
        read_deck(content)
    for language in LANGUAGES:
        assert refusal.value.message(Words(language)).encode()  # a page can send it


def test_a_change_past_a_limit_leaves_the_open_deck_as_it_was(monkeypatch):
    own, (scene,) = OpenDeck(), read_deck(file(SCENE)).scenes
    assert not own.unsaved
    assert own.change(lambda: keyed([scene] * limits.DECK_SCENES))
    before = own.scenes
    assert not own.change(lambda: own.scenes | keyed([scene]))
    assert "up to 100 scenes" in str(own.error)
    monkeypatch.setattr(limits, "FILE_BYTES", len(own.deck.content))
    assert not own.change(lambda: own.scenes, title="one byte too many")
    assert own.error.code == "deck_too_large"
    assert (own.scenes, own.deck.title, own.unsaved) == (before, "", True)
