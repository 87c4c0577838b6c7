"""An outbox as server-sent events, until its reply has gone or its client has."""

from collections.abc import AsyncIterator, Callable, Iterator
from weakref import finalize

from django.core.handlers.asgi import ASGIRequest
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse

from django_mcp.dispatch.idling import release_connections, release_thread
from django_mcp.protocol import codec
from django_mcp.protocol.codec import JSONObject
from django_mcp.transports.http.outbox import Outbox

#: Under WSGI only a write finds out that the client has gone.
WSGI_KEEP_ALIVE_SECONDS = 1.0
ASGI_KEEP_ALIVE_SECONDS = 15.0

_wsgi_outboxes: set[Outbox] = set()


def nudge_wsgi_streams() -> None:
    """Have each send a keep-alive now."""
    for outbox in _wsgi_outboxes.copy():
        outbox.nudge()


def event_stream(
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
