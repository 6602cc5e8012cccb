"""The socket that answers a stage while a control is dragged, and runs its long tasks.

A message is JSON: {id, channel, scenario, changes, lang} with `parts` for a frame or `task` and
`options` for a task. Each answer is binary (see stage/pack.py) and repeats the id. A message
cancels what its channel was still doing. The socket holds no state that a page cannot send again.
"""

import asyncio
import logging
import os
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Annotated, Any

from pydantic import Field
from starlette.websockets import WebSocket, WebSocketDisconnect

from optim_core import limits
from optim_core.engine.objective import VALUE
from optim_core.work import Cancelled, Work
from ravine.errors import ScenarioError, blame
from ravine.scenario.base import Label, Model
from ravine.stage import frame
from ravine.stage.edits import Change, edited
from ravine.stage.pack import Packer
from ravine.wording import ENGLISH, Words

_QUICK_WORK = 3_000_000  # tape instructions: a few milliseconds
_QUICK_POINT = 5000  # for one point of the landscape
_GIVE_WAY, _CROWD = 0.06, 30  # seconds after each piece, once that many drags are waiting
_MOST_CHANNELS = 8
_SLOW, _PROGRESS_AFTER, _PROGRESS_EVERY = 0.03, 0.25, 0.1  # seconds
_TOO_BIG, _BAD_MESSAGE = 1009, 1008  # WebSocket close codes


def _yield_to_others() -> None:
    if sys.platform == "linux":  # elsewhere this would slow the whole process
        os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 5)


# Drags take turns on one thread: more would only fight over the GIL. Heavy jobs each get a thread
# of lower priority, so that the operating system shares the cores fairly between them.
_quick = ThreadPoolExecutor(1, "ravine-quick")
_heavy = ThreadPoolExecutor(16, "ravine-heavy", initializer=_yield_to_others)


class Message(Model):
    id: int
    channel: Label
    scenario: dict[str, Any] | None = None  # None only cancels
    changes: Annotated[list[Change], Field(max_length=200)] = Field(default_factory=list)
    lang: Label = ENGLISH
    parts: Annotated[dict[str, dict[str, Any]], Field(max_length=32)] = Field(default_factory=dict)
    held_step: Annotated[int, Field(ge=0, le=limits.STEPS)] | None = None
    task: Label | None = None
    options: dict[str, Any] = Field(default_factory=dict)

    @property
    def is_reshaping(self) -> bool:
        dragged = self.changes[-1:] if self.held_step is not None else []
        return any(path.startswith("surface.") for path, _ in dragged)


class _Job(Work):
    _share = _reached_at = 0.0
    heavy = False
    drags = 0  # of all visitors, that are waiting for the quick thread

    def __init__(self) -> None:
        super().__init__(self._reached)

    @property
    def progress(self) -> float:
        """0 means unknown, as inside one long run, or after a first phase has reached its end."""
        is_fresh = time.monotonic() - self._reached_at < 1
        return self._share if is_fresh and self._share < 1 else 0.0

    def _reached(self, share: float) -> None:
        self._share, self._reached_at = share, time.monotonic()
        # Heavy work waits for drags between its pieces, but never so long that it starves.
        if self.heavy and _Job.drags:
            time.sleep(_GIVE_WAY * min(1, _Job.drags / _CROWD))


def _is_heavy(request: frame.Request) -> bool:
    scene = request.scene
    return scene.given.work > _QUICK_WORK or scene.surface.cost(VALUE) > _QUICK_POINT


class Connection:
    def __init__(self, socket: WebSocket) -> None:
        self._socket = socket
        self._jobs: dict[str, tuple[Work, asyncio.Task[None]]] = {}
        self._reports: set[asyncio.Task[None]] = set()  # asyncio holds its tasks only weakly
        self._frames = Packer()
        self._heavy_turn = asyncio.Lock()  # one heavy thread a visitor
        self._was_slow = False
        self._allowance, self._counted_at = float(limits.MESSAGES_PER_SECOND), time.monotonic()

    async def serve(self) -> None:
        await self._socket.accept()
        try:
            while (received := await self._socket.receive())["type"] == "websocket.receive":
                text = received.get("text") or ""
                if len(text) > limits.MESSAGE_CHARACTERS:
                    await self._refuse(_TOO_BIG, "message_too_large", limits.MESSAGE_CHARACTERS)
                    return
                if not await self._start(text):
                    return
                await self._keep_pace()
        except WebSocketDisconnect:
            pass
        finally:
            for job, task in self._jobs.values():
                job.cancel()
                task.cancel()

    async def _refuse(self, code: int, cause: str, limit: int) -> None:
        await self._socket.close(code, Words()(f"error.{cause}", limit=limit))

    async def _keep_pace(self) -> None:
        """A page that sends too fast is read more slowly, which costs the others nothing."""
        now, rate = time.monotonic(), limits.MESSAGES_PER_SECOND
        self._allowance = min(rate, self._allowance + (now - self._counted_at) * rate) - 1
        self._counted_at = now
        if self._allowance < 0:
            await asyncio.sleep(-self._allowance / rate)

    async def _start(self, text: str) -> bool:
        try:
            with blame(""):
                message = Message.model_validate_json(text)
        except ScenarioError as error:
            await self._send(Packer().pack({"id": None, "done": True, "error": str(error)}))
            return True
        if earlier := self._jobs.pop(message.channel, None):
            earlier[0].cancel()
            await asyncio.wait([earlier[1]])
        if len(self._jobs) >= _MOST_CHANNELS:
            await self._refuse(_BAD_MESSAGE, "too_many_channels", _MOST_CHANNELS)
            return False
        if message.scenario is not None:
            job = _Job()
            self._jobs[message.channel] = job, asyncio.create_task(self._answer(message, job))
        return True

    async def _answer(self, message: Message, job: _Job) -> None:
        loop, answers = asyncio.get_running_loop(), self._answers(message, job)
        # A visitor whose last answer was slow does not get to hold up the quick thread again.
        job.heavy = message.task is not None or self._was_slow

        def advance() -> bytes | None:
            begin = time.thread_time()
            with job:
                answer = next(answers)
            if message.task is None:
                self._was_slow = time.thread_time() - begin > _SLOW
            return answer

        async def take_turn() -> bytes | None:
            if job.heavy:
                async with self._heavy_turn:
                    return await loop.run_in_executor(_heavy, advance)
            _Job.drags += 1
            try:
                return await loop.run_in_executor(_quick, advance)
            finally:
                _Job.drags -= 1

        timer: asyncio.TimerHandle

        def report() -> None:
            nonlocal timer
            timer = loop.call_later(_PROGRESS_EVERY, report)
            if self._reports:  # the page is not reading
                return
            update = Packer().pack({"id": message.id, "progress": job.progress})
            self._reports.add(sending := loop.create_task(self._send(update)))
            sending.add_done_callback(self._reports.discard)

        timer = loop.call_later(_PROGRESS_AFTER, report)
        try:
            while (answer := await take_turn()) != b"":
                if answer is None:
                    job.heavy = True
                else:
                    await self._send(answer)
                    if message.task is None:
                        return
        finally:
            timer.cancel()

    def _answers(self, message: Message, job: Work) -> Iterator[bytes | None]:
        """Packed answers, then b"". None asks to go on as heavy work."""
        words, head = Words(message.lang), {"id": message.id, "done": True}
        try:
            job.check()
            scenario = edited(message.scenario or {}, message.changes)
            request = frame.Request(scenario, words, message.held_step, message.is_reshaping)
            if message.task is None:
                if _is_heavy(request):
                    yield None
                yield self._frames.pack(head | {"frame": frame.build(request, message.parts)})
            else:
                for value in frame.run_task(request, message.task, message.options):
                    yield Packer().pack({"id": message.id, "value": value})
                    job.check()
                yield Packer().pack(head)
        except Cancelled:
            pass
        except ScenarioError as error:
            yield Packer().pack(head | {"error": frame.explain(error, words)})
        except Exception:
            logging.getLogger(__name__).exception("A live request failed")
            yield Packer().pack(head | {"error": words("error.internal")})
        yield b""

    async def _send(self, answer: bytes) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):  # the page has gone
            await self._socket.send_bytes(answer)
