"""Starting up: the greeting, the browser, and loading the kernels while the page loads."""

import asyncio
import gc
import sys
import threading
import time
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from streamlit import delta_generator

from ravine.server import address
from ravine.wording import Words

_HEAD_START = 0.15  # seconds for sending the page's files, which importing would slow down

# Set once the modules that answer a page are imported. Threads that import the same packages at
# once can deadlock, so everyone else waits for this.
imported = threading.Event()


async def loaded() -> None:
    if not imported.is_set():
        await asyncio.to_thread(imported.wait)


def _greet() -> None:
    words = Words()
    print(words("server.ready", url=address.url()), flush=True)
    if lan := address.lan_url():
        print(words("server.lan", url=lan), flush=True)


def _warm_up() -> None:
    time.sleep(_HEAD_START)
    gc.disable()  # importing makes many objects, and little garbage
    try:
        _greet()
        from ravine.server.warm import warm_up
    finally:
        gc.freeze()  # they stay for good, so no later collection need hold up a drag to visit them
        gc.enable()
        imported.set()
    warm_up()


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    # A drag gives up the GIL at every kernel call, and should not wait 5 ms to get it back.
    sys.setswitchinterval(0.0005)
    # Before its first element Streamlit looks through every module to see if this is a REPL.
    delta_generator._use_warning_has_been_displayed = True
    threading.Thread(target=_warm_up, name="ravine-warm-up", daemon=True).start()
    if not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=(address.url(),), daemon=True).start()
    yield
