"""The server's guards, and its socket under bad messages and several visitors."""

import asyncio
import json
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.asyncio.client import connect as connect_async
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from optim_core import limits
from ravine import links
from ravine.scenario import parse
from tests.browser.sockets import first_picture, request, socket_url, unpack
from tests.strategies import FULL, TYPED, junk, mutated

GD = {"optimizer": "gd", "params": {"lr": 0.25}}
BOWL = {"surface": {"formula": "x^2 + y^2"}, "start": [8, 4], "steps": 2, "runners": [GD]}
HEAVY = {
    "surface": {"id": "tanh_network", "data": {"samples": 50_000}},
    "steps": 100_000,
    "runners": [GD],
}


def live(server, **options):
    return connect(socket_url(server, "ravine/live"), max_size=None, **options)


def answer(socket, text):
    socket.send(text)
    while not (reply := unpack(socket.recv(timeout=120))).get("done"):
        pass
    return reply


def test_it_listens_on_loopback_only(server):
    assert server.addresses() == {"127.0.0.1"}


@pytest.mark.parametrize("path", ["ravine/live", "_stcore/stream"])
@pytest.mark.parametrize("origin", ["http://elsewhere.example", "http://127.0.0.1:1", "null"])
def test_another_sites_page_is_refused(server, path, origin):
    with pytest.raises(InvalidStatus, match="403"):
        connect(socket_url(server, path), origin=origin)


def test_static_files_are_only_the_stages(server):
    with pytest.raises(urllib.error.HTTPError, match="404"):
        urllib.request.urlopen(server.url + "ravine/static/1/frame.py")


def test_an_oversized_message_is_refused_with_the_limit(server):
    with live(server) as socket, pytest.raises(ConnectionClosed, match="524,288"):
        answer(socket, " " * (limits.MESSAGE_CHARACTERS + 1))


def test_the_socket_enforces_the_scenarios_limits(server):
    with live(server) as socket:
        assert "100,000" in answer(socket, request(BOWL, changes=[["steps", 10**9]]))["error"]
        assert answer(socket, request(BOWL))["frame"]["runs"][0]["x"].tolist() == [8, 4, 2]


def test_any_message_gets_an_answer_and_the_socket_lives_on(server):
    parts = {"runs": {}, "landscape": {"zoom": [0, 1, 0, 1]}, "curves": {}, "fit": {"focus": 3}}
    changes = [["runners.0.params.lr", 0.2], ["view.panels", True]]
    whole = [json.loads(request(s, parts=parts, changes=changes, lang="zh")) for s in (FULL, TYPED)]
    messages = mutated(*whole).filter(lambda message: message["scenario"] is not None)

    with live(server) as socket:

        @settings(derandomize=True, deadline=None, max_examples=250)
        @given(messages.map(json.dumps) | junk.map(json.dumps) | st.text() | st.binary())
        def check(text):
            reply = answer(socket, text)
            assert ("frame" in reply) != ("error" in reply)
            assert "went wrong" not in reply.get("error", "")
            assert "服务器出错" not in reply.get("error", "")

        check()
        assert "frame" in answer(socket, request(BOWL))


def test_heavy_work_shows_progress_yields_to_others_and_gives_way_to_a_newer_request(server):
    with live(server) as busy, live(server) as other:
        busy.send(request(HEAVY))
        assert 0 <= unpack(busy.recv(timeout=120))["progress"] < 1
        assert "frame" in answer(other, request(BOWL))
        assert answer(busy, request(BOWL, number=2))["id"] == 2


def test_visitors_do_not_see_each_others_scenes(server):
    secret = parse(BOWL | {"runners": [GD | {"label": "secret"}]})

    async def visit(query):
        async with connect_async(socket_url(server, "_stcore/stream"), max_size=None) as stream:
            return (await first_picture(stream, query))["frame"]["runs"][0]["label"]

    async def both():
        return await asyncio.gather(visit(f"s={links.encode(secret)}"), visit(""))

    with ThreadPoolExecutor() as thread:  # Playwright may be running a loop on this one
        assert thread.submit(asyncio.run, both()).result() == ["secret", "Gradient descent"]
        assert thread.submit(asyncio.run, visit("")).result() == "Gradient descent"
