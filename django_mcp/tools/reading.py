"""What resources and prompts share: a GET whose failure is a protocol error, not a result."""

from collections.abc import Iterator
from contextlib import contextmanager

from django_mcp.dispatch.response import InnerResponse
from django_mcp.exceptions import ArgumentError
from django_mcp.protocol import codec
from django_mcp.protocol.errors import INTERNAL_ERROR, INVALID_PARAMS, ProtocolError
from django_mcp.tools.failures import failure_of
from django_mcp.tools.inquiry import Unanswered


@contextmanager
def refusals_as_errors() -> Iterator[None]:
    try:
        yield
    except ArgumentError as error:
        raise ProtocolError(INVALID_PARAMS, str(error)) from None
    except Unanswered as stop:
        raise ProtocolError(INVALID_PARAMS, stop.reason) from None


def require_success(response: InnerResponse, uri: str | None = None) -> None:
    if 400 <= response.status < 500:
        failure = failure_of(response)
        text = f"Refused with status {response.status}: {codec.encode(failure['error']).decode()}"
        raise ProtocolError(INVALID_PARAMS, text, failure | ({"uri": uri} if uri else {}))
    if response.status >= 300:
        raise ProtocolError(INTERNAL_ERROR, "Internal error.")
    if response.unread is not None:
        raise ProtocolError(INTERNAL_ERROR, f"The answer {response.unread}.")
