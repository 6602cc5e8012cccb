"""Shows a bar for work that turns out to be long."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from optim_core.work import Work
from ravine.wording import Words

_AFTER, _EVERY = 0.25, 0.1  # seconds


@contextmanager
def progress(words: Words, place: Any = None) -> Iterator[None]:
    """Unless given a place, the bar floats, so that its coming and going moves nothing."""
    script, due = threading.current_thread(), time.monotonic() + _AFTER
    bar: Any = None

    def report(share: float) -> None:
        nonlocal bar, due
        if threading.current_thread() is script and time.monotonic() > due:
            due = time.monotonic() + _EVERY
            bar = bar or (place or st.bottom).empty()
            bar.progress(min(share, 1.0), words("stage.working"))  # also lets a new click interrupt

    try:
        with Work(report):
            yield
    finally:
        if bar:
            bar.empty()
