"""What goes wrong in a lecture hall, and hosting behind a proxy."""

import asyncio
import os
import re
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import psutil
import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from tests.browser.driving import (
    ROOT,
    Server,
    drag_slider,
    free_port,
    on_stage,
    scenario_in_url,
    settle,
    wait_for,
)
from tests.browser.sockets import request, socket_url

SCENE = {
    "surface": {"formula": "x^2 + 3y^2"},
    "start": [2, 1],
    "steps": 30,
    "runners": [{"optimizer": "gd", "params": {"lr": 0.1}}],
}
RATE = "Gradient descent learning rate"
SHOWN_RATE = "stage.scenario.runners[0].params.lr"


def typed_rate(page):
    return float(page.get_by_role("textbox", name=RATE).input_value())


def assert_live(page):
    """A drag is answered before it is released, and the release reaches the URL."""
    wait_for(page, "stage.draft.live.open")
    drag_slider(page, RATE, 0.3, 0.35, release=False)
    lr = typed_rate(page)
    wait_for(page, f"{SHOWN_RATE} === {lr}")
    page.mouse.up()
    settle(page)
    assert scenario_in_url(page).runners[0].params["lr"] == lr


def test_an_open_page_recovers_from_a_restart(visit):
    with Server() as first:
        page = visit(first.link(SCENE))
        on_stage(page, "stage.set([['steps', 41]])")
        settle(page)
    wait_for(page, "!stage.draft.live.open")
    on_stage(page, "stage.set([['start.0', -3]])")  # an edit made while the server is away
    with Server(port=first.port):
        settle(page)
        scenario = scenario_in_url(page)
        assert (scenario.surface.formula, scenario.steps) == ("x^2 + 3y^2", 41)
        assert scenario.start == (-3, 1)
        assert_live(page)


def test_sliders_work_on_release_without_the_socket(visit):
    def block(page):
        page.route_web_socket("**/ravine/live", lambda route: route.close())

    page = visit(SCENE, before=block)
    drag_slider(page, RATE, 0.3, 0.35, release=False)
    expect(page.get_by_text("No live connection")).to_be_visible()
    lr = typed_rate(page)
    page.mouse.up()
    wait_for(page, f"{SHOWN_RATE} === {lr}")
    assert on_stage(page, "stage.frame.runs[0].x[1]") == pytest.approx(2 * (1 - 2 * lr))


@contextmanager
def delayed(port, seconds):
    """A port that passes bytes to another, each way after a delay."""

    async def pass_on(reader, writer):
        loop = asyncio.get_running_loop()
        while chunk := await reader.read(2**20):
            loop.call_later(seconds, writer.write, chunk)
        loop.call_later(seconds, writer.close)

    async def join(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(
            pass_on(reader, far_writer), pass_on(far_reader, writer), return_exceptions=True
        )

    async def serve():
        async with await asyncio.start_server(join, "127.0.0.1", own):
            ready.set()
            await asyncio.to_thread(stop.wait)

    own, ready, stop = free_port(), threading.Event(), threading.Event()
    thread = threading.Thread(target=lambda: asyncio.run(serve()))
    thread.start()
    ready.wait()
    try:
        yield own
    finally:
        stop.set()
        thread.join()


def test_under_delay_no_old_answer_is_painted_over_a_newer_one(visit, server):
    with delayed(server.port, 0.075) as port:
        page = visit(server.link(SCENE).replace(f":{server.port}", f":{port}"))
        wait_for(page, "stage.draft.live.open")
        watch = f"new MutationObserver(() => seen.push({SHOWN_RATE}))"
        on_stage(
            page,
            f"window.seen = [], {watch}.observe(stage.root, {{attributeFilter: ['data-drawn']}})",
        )
        # Short drags, always downwards, so that commits and previews cross on the way.
        for k in range(8):
            drag_slider(page, RATE, 0.6 - 0.06 * k, 0.58 - 0.06 * k, 0.56 - 0.06 * k)
            page.wait_for_timeout(40 * k)
        settle(page)
        seen, last = page.evaluate("seen"), scenario_in_url(page).runners[0].params["lr"]
        assert len(set(seen)) > 3
        assert seen == sorted(seen, reverse=True)
        assert seen[-1] == last == typed_rate(page) < 1e-3
        page.close()


@pytest.mark.parametrize("gap", [0, 30, 120])
def test_a_message_close_behind_a_click_that_leaves_the_page(visit, server, gap):
    with delayed(server.port, 0.075) as port:
        page = visit(server.link(SCENE, "maps").replace(f":{server.port}", f":{port}"))
        wait_for(page, "stage.shared.maps.answer")
        late = f"setTimeout(() => stage.send('map_settings', stage.shared.maps.settings), {gap})"
        on_stage(page, f"addEventListener('keydown', (e) => e.key === 'Enter' && {late}, true)")
        page.get_by_role("application").focus()
        page.keyboard.press("ArrowRight")
        page.keyboard.press("Enter")
        wait_for(page, "stage.setup.layout === 'race' && stage.scenario.start[0] !== 2")
        assert "/maps" not in page.url
        page.close()


def test_a_message_that_streamlit_drops_is_sent_again(visit):
    dropped = []

    def drop_first_letter(route):
        upstream = route.connect_to_server()

        def pass_on(message):
            if b"sender" in message and not dropped:
                dropped.append(message)
            else:
                upstream.send(message)

        route.on_message(pass_on)

    page = visit(SCENE, before=lambda page: page.route_web_socket("**/stream", drop_first_letter))
    on_stage(page, "stage.set([['steps', 41]])")
    while not dropped:
        page.wait_for_timeout(20)
    page.get_by_role("button", name="Share").click()  # the run that takes the dropped one's place
    settle(page)
    assert scenario_in_url(page).steps == 41


def test_a_map_stops_when_its_visitor_vanishes(server):
    scenario = {
        "surface": {"id": "rastrigin"},
        "steps": 20_000,
        "runners": [{"optimizer": "adam"}] * 4,
    }
    with connect(socket_url(server, "ravine/live"), max_size=None) as live:
        live.send(request(scenario, channel="map", task="map"))
        assert b'"done"' not in live.recv(timeout=120)[:60]
        live.socket.shutdown(socket.SHUT_RDWR)
    process = psutil.Process(server.process.pid)
    before = sum(process.cpu_times()[:2])
    while process.cpu_percent(0.5) > 5:
        # Counted in the server's own CPU time: finishing the map would take many times this.
        assert sum(process.cpu_times()[:2]) - before < 2


def exp_of_one(cache):
    """Uses a few kernels in a new process."""
    script = """
from optim_core.surface import Surface, formula_program
print(Surface(formula_program("exp(x) + y")).values([1, 0]))"""
    env = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    return float(subprocess.check_output([sys.executable, "-c", script], env=env))


def test_a_damaged_cache_is_mended(tmp_path):
    exp_of_one(tmp_path)
    sizes = {path: path.stat().st_size for path in tmp_path.iterdir()}
    assert len(sizes) > 3
    for index, path in enumerate(sizes):
        content = path.read_bytes()
        path.write_bytes([b"", content[:500], content[:900] + bytes(99) + content[999:]][index % 3])
    assert exp_of_one(tmp_path) == pytest.approx(2.718281828459045)
    assert all(path.stat().st_size > 0.9 * size for path, size in sizes.items())


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path):
    (tmp_path / "file").touch()  # a folder below a file is unwritable even for root
    assert exp_of_one(tmp_path / "file" / "cache") == pytest.approx(2.718281828459045)


def test_a_taken_port_is_named(server):
    command = [sys.executable, "-m", "ravine", "--no-browser", "--port", str(server.port)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 1
    assert f"Port {server.port} is not available" in done.stderr
    assert "Traceback" not in done.stderr


@contextmanager
def nginx(folder, location):
    """A real nginx with one location block."""
    port = free_port()
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}"
        f"http {{ access_log off; {scratch} server {{ listen 127.0.0.1:{port}; {location} }} }}"
    )
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    process = subprocess.Popen([program, "-e", "stderr", "-p", folder, "-c", "nginx.conf"])
    try:
        while not (folder / "pid").exists():
            assert process.poll() is None
            time.sleep(0.05)
        yield port
    finally:
        process.terminate()
        process.wait()


@pytest.mark.parametrize("path", ["/", "/optimizers/"])
def test_behind_the_manuals_nginx_configuration(visit, tmp_path, path):
    manual = (ROOT / "docs/hosting.md").read_text("utf-8")
    (location,) = re.findall(r"```nginx\n(location.*?)```", manual, re.DOTALL)
    with Server("--base-path", path, path=path) as server:
        location = location.replace("/optimizers/", path).replace("8501", str(server.port))
        with nginx(tmp_path, location) as port:
            page = visit(server.link(SCENE).replace(f":{server.port}", f":{port}"))
            assert_live(page)
            page.get_by_role("link", name="Step anatomy").click()
            wait_for(page, "stage.setup.layout === 'anatomy'")
            page.reload()  # a deep link under the sub-path
            wait_for(page, "stage.scenario.steps === 30 && stage.draft.live.open")
            page.close()
