"""Replies that stream: a call's progress before its result, and a listener's notifications."""

from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from threading import BoundedSemaphore, Event
from time import sleep
from weakref import finalize

from django.core.handlers.asgi import ASGIRequest
from django.db import connections
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse

from django_mcp.dispatch.idling import release_connections, release_thread
from django_mcp.protocol import codec
from django_mcp.protocol.codec import JSONObject
from django_mcp.protocol.errors import METHOD_NOT_FOUND, ProtocolError
from django_mcp.server import error_reply
from django_mcp.tools.calls.channel import TOO_MANY_LISTENERS, Channel
from django_mcp.tools.calls.exchange import Exchange, Job
from django_mcp.tracing import trace_only_context
from django_mcp.transports.http.outbox import Outbox
from django_mcp.transports.http.replies import reply_response

WORKERS = 32
#: Under WSGI only a write finds out that the client has gone.
WSGI_KEEP_ALIVE_SECONDS = 1.0
ASGI_KEEP_ALIVE_SECONDS = 15.0
#: The status is fixed once a stream starts, so a prompt refusal gets this long to have its own.
GRACE_SECONDS = 0.25
#: How many keep-alives, and how far apart, show which clients have gone.
ROLL_CALLS, ROLL_CALL_SECONDS = 5, 0.05

_workers = ThreadPoolExecutor(WORKERS, thread_name_prefix="mcp")
_idle = BoundedSemaphore(WORKERS)
_wsgi_outboxes: set[Outbox] = set()


def can_listen(request: HttpRequest) -> bool:
    """Whether this process could go on serving while a listener's stream is open."""
    environ = request.META
    if environ.get("wsgi.multithread", True):
        return True
    # The test client says that it has one thread, but reads a stream only as far as it is told.
    return type(environ.get("wsgi.input")).__module__ == "django.test.client"


def stream_response(request: HttpRequest, exchange: Exchange, job: Job) -> HttpResponseBase:
    if exchange.message.method == "subscriptions/listen":
        return _listen(request, exchange, job)
    modern = exchange.message.modern
    if not request.accepts("text/event-stream") or not _idle.acquire(blocking=False):
        # Progress is optional, and the answer is not.
        return reply_response(job.run(), modern=modern)
    outbox, cancellation = Outbox(), Event()
    exchange.send, exchange.cancellation = outbox.put, cancellation
    # Not a copy of this context. Middleware such as django-reversion's would take the call for a
    # part of the outer request, and leave its work to a block that has ended by then.
    _workers.submit(trace_only_context().run, _work, job, exchange, outbox)
    first = outbox.take(GRACE_SECONDS)
    if first and "id" in first[0]:
        return reply_response(first[0], modern=modern)
    # To a legacy client, a dropped connection is not a cancellation.
    return _respond(request, first, outbox, cancellation.set if modern else lambda: None)


def _work(job: Job, exchange: Exchange, outbox: Outbox) -> None:
    try:
        reply = job.run()
    except BaseException as error:
        # Even a view's sys.exit() must not leave the stream open for ever.
        reply = error_reply(error, exchange.message)
    try:
        connections.close_all()
    finally:
        _idle.release()
        outbox.put(reply)


def _listen(request: HttpRequest, exchange: Exchange, job: Job) -> HttpResponseBase:
    if not can_listen(request):
        error = ProtocolError(METHOD_NOT_FOUND, "This server has no thread to spare for listeners.")
        return reply_response(error.reply(exchange.message.id), modern=True)
    outbox = Outbox()
    limit = None if isinstance(request, ASGIRequest) else exchange.options.max_wsgi_listeners
    channel = exchange.channel = Channel(outbox.put, limit=limit, exclusive=True)
    reply = job.run()
    # To change what it hears of, a client hangs up and at once listens again.
    for _ in range(0 if limit is None else ROLL_CALLS):
        if reply.get("error", {}).get("code") != TOO_MANY_LISTENERS:
            break
        for other in _wsgi_outboxes.copy():
            other.nudge()
        sleep(ROLL_CALL_SECONDS)
        reply = job.run()
    if "error" in reply:
        return reply_response(reply, modern=True)
    if not channel.withhold(reply):
        outbox.put(reply)
    return _respond(request, outbox.take(0), outbox, channel.close)


def _respond(
    request: HttpRequest, first: list[JSONObject], outbox: Outbox, on_close: Callable[[], None]
) -> HttpResponseBase:
    # Django would read the other kind of iterator to its end before sending any of it.
    kind = _AsyncStream if isinstance(request, ASGIRequest) else _SyncStream
    # The encoding keeps GZipMiddleware, which would hold events back, away.
    headers = {"X-Accel-Buffering": "no", "Content-Encoding": "identity"}
    stream = kind(first, outbox, on_close)
    return StreamingHttpResponse(stream, content_type="text/event-stream", headers=headers)


class _Stream:
    def __init__(
        self, first: list[JSONObject], outbox: Outbox, on_close: Callable[[], None]
    ) -> None:
        self.batch = first
        self.outbox = outbox
        # Django neither reads nor closes a response whose client has already gone.
        self.close = finalize(self, on_close)

    def _events(self) -> bytes:
        events = (b"event: message\ndata: %b\n\n" % codec.encode(m) for m in self.batch)
        return b"".join(events) or b":\n\n"

    def _is_complete(self) -> bool:
        return any("id" in message for message in self.batch)


class _SyncStream(_Stream):
    def __iter__(self) -> Iterator[bytes]:
        try:
            _wsgi_outboxes.add(self.outbox)
            release_connections()
            yield self._events()
            while not self._is_complete():
                self.batch = self.outbox.take(WSGI_KEEP_ALIVE_SECONDS)
                yield self._events()
        finally:
            self.close()
            _wsgi_outboxes.discard(self.outbox)


class _AsyncStream(_Stream):
    async def __aiter__(self) -> AsyncIterator[bytes]:
        try:
            await release_thread()
            yield self._events()
            while not self._is_complete():
                self.batch = await self.outbox.atake(ASGI_KEEP_ALIVE_SECONDS)
                yield self._events()
        finally:
            self.close()
