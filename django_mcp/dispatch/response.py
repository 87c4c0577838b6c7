"""Reading an inner response to its end, within limits."""

from collections.abc import AsyncIterator
from contextlib import suppress
from gzip import GzipFile
from io import BytesIO
from time import monotonic
from typing import Any

from asgiref.sync import async_to_sync
from django.core.handlers.exception import response_for_exception
from django.http import HttpResponseBase
from msgspec import Struct

from django_mcp.dispatch.request import InnerRequest

# Clients stop waiting after about a minute, and a slow endless stream never reaches the size limit.
MAX_STREAM_SECONDS = 55

# With one of these, a view leaves it to nginx, Apache, lighttpd or LiteSpeed to send a file.
_SENDFILE = {"x-accel-redirect", "x-sendfile", "x-lighttpd-send-file", "x-litespeed-location"}


def bare_type(media_type: str) -> str:
    return media_type.partition(";")[0].strip().lower()


class InnerResponse(Struct, frozen=True):
    request: InnerRequest
    #: Closed and used up: good for its headers and its class.
    original: HttpResponseBase
    body: bytes = b""
    #: Why the body was given up, if it was. It completes "The answer ...".
    unread: str | None = None
    #: Whether that was for its length, so that asking for less would help.
    oversized: bool = False

    @property
    def status(self) -> int:
        return self.original.status_code

    @property
    def media_type(self) -> str:
        return bare_type(self.original.headers.get("Content-Type", ""))

    @property
    def authenticated(self) -> bool:
        """Whether the request reached a DRF view, and one of its authenticators succeeded."""
        return bool(getattr(self.request.vouched_user, "is_authenticated", False))


class _UnreadableError(Exception):
    pass


class _LimitError(_UnreadableError):
    pass


class _Drain:
    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.deadline = monotonic() + MAX_STREAM_SECONDS
        self.body = bytearray()

    def add(self, chunk: bytes) -> None:
        _check_size(len(self.body) + len(chunk), self.limit)
        if monotonic() > self.deadline:
            raise _LimitError(f"did not end within {MAX_STREAM_SECONDS} seconds")
        self.body += chunk

    async def add_all(self, chunks: AsyncIterator[bytes]) -> None:
        async for chunk in chunks:
            self.add(chunk)


def read_response(request: InnerRequest, response: Any, limit: int) -> InnerResponse:
    try:
        return InnerResponse(request, response, _body_of(response, limit))
    except _UnreadableError as error:
        oversized = isinstance(error, _LimitError)
        return InnerResponse(request, response, unread=str(error), oversized=oversized)
    except Exception as error:
        # The view's generator failed, or its gzip is broken: report it as any view's failure.
        return InnerResponse(request, response_for_exception(request, error))
    finally:
        # Not response.close(): its request_finished would close the outer request's connections.
        for close in response._resource_closers:
            with suppress(Exception):
                close()
        response._resource_closers.clear()


def _body_of(response: Any, limit: int) -> bytes:
    """Return what an HTTP client would end up with."""
    headers = set(map(str.lower, response.headers))
    if headers & _SENDFILE:
        raise _UnreadableError("is a file that only the web server can send, over plain HTTP")
    body: bytes = _drain(response, limit) if response.streaming else response.content
    _check_size(len(body), limit)
    # A file that is stored compressed is sent so, though the request accepts no encoding.
    if "content-encoding" in headers and body:
        return _decompress(body, response["Content-Encoding"].strip().lower(), limit)
    return body


def _drain(response: Any, limit: int) -> bytes:
    drain = _Drain(limit)
    if response.is_async:
        async_to_sync(drain.add_all)(response.streaming_content)
    else:
        for chunk in response.streaming_content:
            drain.add(chunk)
    return bytes(drain.body)


def _decompress(body: bytes, encoding: str, limit: int) -> bytes:
    if encoding in ("br", "zstd", "deflate", "compress"):
        raise _UnreadableError(f"is compressed with {encoding}, and only gzip is read")
    # Clients ignore any other label, such as the "utf-8" that some views put here.
    if encoding not in ("gzip", "x-gzip"):
        return body
    body = GzipFile(fileobj=BytesIO(body)).read(limit + 1)
    _check_size(len(body), limit)
    return body


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise _LimitError(f"is over the limit of {limit:,} bytes")
