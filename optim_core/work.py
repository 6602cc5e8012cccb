"""Shares long computations between the cores, with progress and cancelling.

with Work(on_progress=print) as job:  # job.cancel(), from any thread, raises Cancelled here
    for runner in steps(runners):
        ...
"""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from typing import Self, TypeVar

import numpy as np

Item = TypeVar("Item")

THREADS = int(os.environ.get("RAVINE_THREADS", 0)) or os.cpu_count() or 1
_helpers = ThreadPoolExecutor(max(1, THREADS - 1), thread_name_prefix="ravine-helper")


class Cancelled(Exception):
    """The result is no longer wanted."""


class Work:
    def __init__(self, on_progress: Callable[[float], None] | None = None) -> None:
        self.flag = np.zeros(1, np.int64)  # kernels look at this between steps
        self._on_progress = on_progress

    def __enter__(self) -> Self:
        self._token = _current.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _current.reset(self._token)

    def cancel(self) -> None:
        self.flag[0] = 1

    def check(self) -> None:
        if self.flag[0]:
            raise Cancelled

    def reach(self, share: float) -> None:
        """Reports that a share of the current part is done."""
        self.check()
        begin, size = _part.get()
        if self._on_progress and size:
            self._on_progress(begin + size * share)


_UNWATCHED = Work()
_current = ContextVar("work", default=_UNWATCHED)
_part = ContextVar("part", default=(0.0, 1.0))  # the stretch of the progress bar being filled
_in_piece = ContextVar("in_piece", default=False)


def current() -> Work:
    return _current.get()


def steps(items: Sequence[Item]) -> Iterator[Item]:
    """Yields the items, and gives the work on each an equal share of the progress."""
    begin, size = _part.get()
    try:
        for index, item in enumerate(items):
            _part.set((begin + size * index / len(items), size / len(items)))
            yield item
            current().reach(1.0)
    finally:
        _part.set((begin, size))


def in_pieces(count: int, size: int, task: Callable[[int, int], None]) -> None:
    """Calls task(first, last) over 0..count, on this thread and on any helper that is free."""
    job = current()
    if 0 < count <= size:  # the usual case in a drag, where the setting up below would be felt
        task(0, count)
        job.check()
        return
    firsts = iter(range(0, count, size))
    failed = threading.Event()

    def take_pieces() -> None:
        outside = _part.get()
        _in_piece.set(True)
        for first in firsts:
            if failed.is_set():
                return
            try:
                _part.set((0.0, 0.0))
                task(first, min(first + size, count))
                _part.set(outside)
                job.reach(min(first + size, count) / count)
            except BaseException:
                failed.set()
                raise

    wanted = 0 if _in_piece.get() else min(THREADS, -(-count // size)) - 1
    helpers = [_helpers.submit(copy_context().run, take_pieces) for _ in range(wanted)]
    try:
        copy_context().run(take_pieces)
    finally:
        # A helper still queued behind someone else's work is no longer needed.
        for helper in helpers:
            if not helper.cancel():
                helper.result()
