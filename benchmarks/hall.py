"""A lecture hall on loopback: 100 visitors, 40 of them dragging while 2 compute maps.

The load comes from this process, which shares the cores with the server. A dragger sends its next
position as soon as it has an answer, up to 60 times a second, as the stage does.
Then 10,000 formulas follow, to see whether memory stays flat; --quick leaves that out.
"""

import asyncio
import itertools
import json
import sys
import time
from contextlib import AsyncExitStack

from websockets.asyncio.client import connect

from benchmarks._shared import megabytes, spread
from ravine import links
from ravine.scene import default_scenario
from tests.browser.driving import Server
from tests.browser.sockets import first_picture, request, socket_url, unpack

VISITORS, ARRIVING, DRAGGERS, MAPPERS, SECONDS = 100, 60, 40, 2, 20
SURFACES = ("ellipse", "saddle", "plateau", "multi_minima", "rosenbrock", "linear_fit")


def open_socket(server, path, **options):
    return connect(socket_url(server, path), max_size=None, compression=None, **options)


async def arrive(server, stack, index, delay):
    await asyncio.sleep(delay)
    scenario = default_scenario(SURFACES[index % len(SURFACES)]).but(seed=index)
    query = f"s={links.encode(scenario)}"
    begin = time.perf_counter()
    stream = await stack.enter_async_context(open_socket(server, "_stcore/stream", max_queue=None))
    data = await first_picture(stream, query)
    assert data["frame"]["scenario"]["seed"] == index, "somebody else's scene"
    live = await stack.enter_async_context(open_socket(server, "ravine/live"))
    return 1e3 * (time.perf_counter() - begin), live, data


async def drag(live, data, until):
    scenario, times = data["frame"]["scenario"], []
    lr = scenario["runners"][0]["params"]["lr"]
    for number in itertools.count(1):
        changes = [["runners.0.params.lr", lr * (1 - number / 1e4)]]
        begin = time.perf_counter()
        await live.send(request(scenario, number, changes=changes, parts=data["setup"]["parts"]))
        while b'"done"' not in (answer := await live.recv())[:60]:
            pass
        assert b'"frame"' in answer[:60], unpack(answer)
        times.append(time.perf_counter() - begin)
        if begin > until:
            return [1e3 * seconds for seconds in times]
        await asyncio.sleep(max(0, 1 / 60 - times[-1]))


async def compute_maps(live, until):
    scenario = {"surface": {"id": "multi_minima"}, "steps": 500}
    for number in itertools.count(1):
        runners = [{"optimizer": "adam", "params": {"lr": 0.1 + number / 1e3}}]
        await live.send(request(scenario | {"runners": runners}, number, "map", task="map"))
        while not (answer := unpack(await live.recv())).get("done"):
            pass
        assert "error" not in answer, answer
        if time.perf_counter() > until:
            return number


async def hall(server):
    async with AsyncExitStack() as stack:
        await arrive(server, stack, 0, 0)
        await asyncio.sleep(5)  # the lecturer is there before the class
        crowd = (arrive(server, stack, k, 5 * k / ARRIVING) for k in range(1, VISITORS))
        waits, sockets, pages = zip(*await asyncio.gather(*crowd), strict=True)
        print(f"{'12 visitors a second: first picture':44}{spread(waits)}")
        for draggers, mappers in ((1, 0), (1, MAPPERS), (DRAGGERS, 0), (DRAGGERS, MAPPERS)):
            until = time.perf_counter() + (SECONDS if draggers > 1 else 5)
            results = await asyncio.gather(
                *(drag(sockets[k], pages[k], until) for k in range(draggers)),
                *(compute_maps(sockets[-k - 1], until) for k in range(mappers)),
            )
            name = f"{draggers} dragging, {mappers} mapping ({sum(results[draggers:])} maps)"
            print(f"{name:44}{spread([*itertools.chain(*results[:draggers])])}", flush=True)
        print(f"server memory: {megabytes(server.process.pid):.0f} MB")


async def many_formulas(server, count=10_000):
    parts = {name: {} for name in ("runs", "landscape", "curves", "runners", "knobs")}
    async with open_socket(server, "ravine/live") as live:
        for k in range(1, count + 1):
            formula = f"{1 + k / count} x^2 + sin({k % 7 + 1} y)/9 + y^2 + a x y/{k + 1}"
            runner = {"optimizer": "adam", "params": {"lr": 0.1}}
            scenario = {"surface": {"formula": formula}, "runners": [runner]}
            await live.send(request(scenario, k, parts=parts))
            while b'"done"' not in (answer := await live.recv())[:60]:
                pass
            assert b'"frame"' in answer[:60], json.dumps(unpack(answer))
            if k % (count // 5) == 0:
                print(f"after {k:6,} formulas: {megabytes(server.process.pid):.0f} MB", flush=True)


if __name__ == "__main__":
    for part in (hall, many_formulas)[: 1 if "--quick" in sys.argv else 2]:
        with Server() as running:
            asyncio.run(part(running))
