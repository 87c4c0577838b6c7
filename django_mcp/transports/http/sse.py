"""Replies that stream: the job runs in a worker thread while its notifications are sent on."""

from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from threading import BoundedSemaphore, Event

from django.core.handlers.asgi import ASGIRequest
from django.db import connections
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse

from django_mcp.protocol import codec
from django_mcp.protocol.codec import JSONObject
from django_mcp.tools.exchange import Exchange, Job
from django_mcp.transports.http.outbox import Outbox
from django_mcp.transports.http.replies import reply_response

WORKERS = 32
#: Under WSGI only a write finds out that the client has gone.
KEEP_ALIVE_SECONDS = 1.0
#: The status is fixed once a stream starts, so a prompt error gets this long to have its own.
GRACE_SECONDS = 0.25

_workers = ThreadPoolExecutor(WORKERS, thread_name_prefix="mcp")
_idle = BoundedSemaphore(WORKERS)


def stream_response(request: HttpRequest, exchange: Exchange, job: Job) -> HttpResponseBase:
    modern = exchange.message.modern
    if not _idle.acquire(blocking=False):
        # Progress is optional, and the answer is not.
        return reply_response(job.run(), modern=modern)
    outbox = Outbox()
    exchange.send, exchange.cancellation = outbox.put, Event()
    _workers.submit(copy_context().run, _work, job, outbox)
    first = outbox.take(GRACE_SECONDS)
    if first and "error" in first[0]:
        return reply_response(first[0], modern=modern)
    # To a legacy client, a dropped connection is not a cancellation.
    stream = _Stream(first, outbox, exchange.cancellation if modern else Event())
    # Django would read the other kind of iterator to its end before sending any of it.
    events = stream.for_asgi() if isinstance(request, ASGIRequest) else stream.for_wsgi()
    # The encoding keeps GZipMiddleware, which would hold events back, away.
    headers = {"X-Accel-Buffering": "no", "Content-Encoding": "identity"}
    return StreamingHttpResponse(events, content_type="text/event-stream", headers=headers)


def _work(job: Job, outbox: Outbox) -> None:
    try:
        reply = job.run()
    finally:
        connections.close_all()
        _idle.release()
    outbox.put(reply)


class _Stream:
    def __init__(self, first: list[JSONObject], outbox: Outbox, closed: Event) -> None:
        self.batch = first
        self.outbox = outbox
        self.closed = closed

    def for_wsgi(self) -> Iterator[bytes]:
        try:
            yield self._events()
            while not self._is_complete():
                self.batch = self.outbox.take(KEEP_ALIVE_SECONDS)
                yield self._events()
        finally:
            self.closed.set()

    async def for_asgi(self) -> AsyncIterator[bytes]:
        try:
            yield self._events()
            while not self._is_complete():
                self.batch = await self.outbox.atake(KEEP_ALIVE_SECONDS)
                yield self._events()
        finally:
            self.closed.set()

    def _events(self) -> bytes:
        events = (b"event: message\ndata: %b\n\n" % codec.encode(m) for m in self.batch)
        return b"".join(events) or b":\n\n"

    def _is_complete(self) -> bool:
        return any("id" in message for message in self.batch)
