"""Serve a Django REST Framework API through the Model Context Protocol."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from django_mcp.context import get_context
    from django_mcp.decorators import describe_prompt, describe_resource, describe_route
    from django_mcp.dispatch.caller import Caller
    from django_mcp.protocol.errors import ProtocolError
    from django_mcp.responses import ContentResponse
    from django_mcp.server import Server, tool_manifest
    from django_mcp.transports.http.view import MCPView

__all__ = [
    "Caller",
    "ContentResponse",
    "MCPView",
    "ProtocolError",
    "Server",
    "describe_prompt",
    "describe_resource",
    "describe_route",
    "get_context",
    "tool_manifest",
]

# Imported on first use: DRF reads the settings on import, and a settings file may import us.
_HOMES = {
    "Caller": "dispatch.caller",
    "ContentResponse": "responses",
    "MCPView": "transports.http.view",
    "ProtocolError": "protocol.errors",
    "Server": "server",
    "describe_prompt": "decorators",
    "describe_resource": "decorators",
    "describe_route": "decorators",
    "get_context": "context",
    "tool_manifest": "server",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
