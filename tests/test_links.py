import base64
import json
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ravine import ScenarioError, links
from ravine.gallery import gallery
from ravine.scenario import parse
from ravine.scene import default_scenario, resolve
from ravine.stage import frame
from ravine.stage.pack import Packer
from ravine.wording import Words
from tests.browser.sockets import unpack
from tests.strategies import FULL, TYPED, mutated

TOKEN = links.encode(parse(FULL))
seeded = settings(derandomize=True, deadline=None, max_examples=300)


@pytest.mark.parametrize("surface", gallery())
def test_a_link_holds_the_whole_scenario(surface):
    scenario = default_scenario(surface)
    assert links.decode(links.encode(scenario)) == scenario


def test_a_link_keeps_every_digit():
    scenario = resolve(FULL | {"start": [0.1 + 0.2, 5e-324]})
    assert links.decode(links.encode(scenario)).to_dict() == scenario.to_dict()


def test_a_table_too_large_for_a_link_is_refused():
    points = np.random.default_rng(0).random((2000, 2)).tolist()
    with pytest.raises(ScenarioError, match="Save it as a file"):
        links.encode(parse(FULL | {"surface": {"id": "linear_fit", "data": {"points": points}}}))


@seeded
@given(st.integers(0, len(TOKEN) - 1), st.integers(0, 40), st.text(max_size=3))
def test_a_damaged_link_is_refused_or_is_still_the_same(place, cut, inserted):
    try:
        opened = links.decode(TOKEN[:place] + inserted + TOKEN[place + cut :])
    except ScenarioError as error:
        assert error.code == "link_damaged"  # noqa: PT017
    else:
        assert opened == parse(FULL)


@seeded
@given(mutated(FULL, TYPED))
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_any_link_is_refused_in_words_or_reaches_the_stage(fields):
    token = base64.urlsafe_b64encode(zlib.compress(json.dumps(fields).encode())).decode()
    try:
        request = frame.Request(links.decode(token), Words())
        shown = unpack(Packer().pack(frame.build(request, frame.standard_parts())))
    except ScenarioError as error:
        assert error.message(Words("zh")) != str(error)  # noqa: PT017
    else:
        assert len(shown["runs"]) == len(fields["runners"])
        assert all(np.isfinite(run["loss"]).all() for run in shown["runs"])
