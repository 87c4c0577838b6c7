"""Reading an inner response to its end, within limits."""

from collections.abc import AsyncIterator
from contextlib import suppress
from time import monotonic
from typing import Any

from asgiref.sync import async_to_sync
from django.core.handlers.exception import response_for_exception
from django.http import HttpResponseBase
from msgspec import Struct

from django_mcp.dispatch.request import InnerRequest

# Clients stop waiting after about a minute, and a slow endless stream never reaches the size limit.
MAX_STREAM_SECONDS = 55


def bare_type(media_type: str) -> str:
    return media_type.partition(";")[0].strip().lower()


class InnerResponse(Struct, frozen=True):
    request: InnerRequest
    #: Closed and used up: good for its headers and its class.
    original: HttpResponseBase
    body: bytes = b""
    #: Why the body was given up, if it was.
    unread: str | None = None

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


class _LimitError(Exception):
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
        if not response.streaming:
            _check_size(len(body := response.content), limit)
            return InnerResponse(request, response, body)
        drain = _Drain(limit)
        if response.is_async:
            async_to_sync(drain.add_all)(response.streaming_content)
        else:
            for chunk in response.streaming_content:
                drain.add(chunk)
        return InnerResponse(request, response, bytes(drain.body))
    except _LimitError as error:
        return InnerResponse(request, response, unread=str(error))
    except Exception as error:
        # The view's own generator failed: log and report it as Django does any view's failure.
        return InnerResponse(request, response_for_exception(request, error))
    finally:
        # Not response.close(): its request_finished would close the outer request's connections.
        for close in response._resource_closers:
            with suppress(Exception):
                close()
        response._resource_closers.clear()


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise _LimitError(f"is over the limit of {limit:,} bytes")
