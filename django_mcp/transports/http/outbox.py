"""The messages waiting for one stream: filled by any thread, emptied by a thread or a task."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Lock

from django_mcp.protocol.codec import JSONObject

#: A client that reads more slowly than this fills loses the oldest progress, never the reply.
#: A listener loses nothing: it has fewer things to hear of, and each waits here once.
CAPACITY = 256


class Outbox:
    def __init__(self) -> None:
        self._messages: deque[JSONObject] = deque(maxlen=CAPACITY)
        self._lock = Lock()
        self._filled = Event()
        self._wake_task: Callable[[], object] | None = None

    def put(self, message: JSONObject) -> None:
        with self._lock:
            if message not in self._messages:
                self._messages.append(message)
            self._filled.set()
        if self._wake_task is not None:
            # The loop may have closed, with the stream.
            with suppress(RuntimeError):
                self._wake_task()

    def nudge(self) -> None:
        """End a ``take`` that is waiting, though there may be nothing to take."""
        self._filled.set()

    def take(self, timeout: float) -> list[JSONObject]:
        self._filled.wait(timeout)
        return self._drain()

    async def atake(self, timeout: float) -> list[JSONObject]:
        """Wait as ``take`` does, holding no thread."""
        loop, filled = asyncio.get_running_loop(), asyncio.Event()
        self._wake_task = lambda: loop.call_soon_threadsafe(filled.set)
        if not self._filled.is_set():
            with suppress(TimeoutError):
                async with asyncio.timeout(timeout):
                    await filled.wait()
        return self._drain()

    def _drain(self) -> list[JSONObject]:
        with self._lock:
            self._filled.clear()
            messages = list(self._messages)
            self._messages.clear()
        return messages
