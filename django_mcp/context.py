"""What a view can learn of the MCP call behind its request, and say back to the client."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, Literal

from django.core.exceptions import PermissionDenied

REQUEST_ATTRIBUTE = "mcp_context"

Kind = Literal["tool", "resource", "prompt"]
_NOTHING: Mapping[str, Any] = MappingProxyType({})


class Context:
    """The context of an ordinary HTTP request. It is falsy; that of an MCP call is not."""

    kind: Kind | None = None
    name: str | None = None
    uri: str | None = None
    arguments: Mapping[str, Any] = _NOTHING
    #: What the client says of itself. Nothing has verified it.
    client: Mapping[str, Any] = _NOTHING
    capabilities: Mapping[str, Any] = _NOTHING
    meta: Mapping[str, Any] = _NOTHING
    request_id: int | str | None = None

    def __bool__(self) -> bool:
        return self.kind is not None

    @property
    def user(self) -> Any:
        """The caller, as far as is known yet. A view reads ``request.user`` instead."""
        return None

    @property
    def cancelled(self) -> bool:
        """Whether the client has stopped waiting for the answer."""
        return False

    def progress(self, done: float, total: float | None = None, message: str | None = None) -> None:
        """Report progress, if the route has ``progress=True`` and the client listens."""

    def elicit(self, message: str, serializer: Any, *, key: str | None = None) -> Any:
        """Ask the person to fill in a serializer, and return its validated data.

        The view stops here, and runs again from the top when the answer arrives.
        """
        raise _nobody_to_ask()

    def ask(
        self, requests: Mapping[str, Mapping[str, Any]], *, require_state: bool = True
    ) -> dict[str, Any]:
        """Put input requests of any kind to the client, and return its answers by key."""
        raise _nobody_to_ask()


def _nobody_to_ask() -> PermissionDenied:
    return PermissionDenied("This request needs an answer that only an MCP client can give.")


_PLAIN_HTTP = Context()


def get_context(request: Any) -> Context:
    """Return the context of a Django or DRF request."""
    context: Context = getattr(request, REQUEST_ATTRIBUTE, _PLAIN_HTTP)
    return context
