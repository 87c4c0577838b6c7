"""Whether a client can take a task."""

from collections.abc import Mapping
from typing import Any

from rest_framework.exceptions import PermissionDenied

from django_mcp.context import get_context
from django_mcp.dispatch.request import Refused
from django_mcp.protocol.errors import MISSING_CAPABILITY, ProtocolError

EXTENSION_ID = "io.modelcontextprotocol/tasks"
_NEEDED = f"This needs a client that supports the extension {EXTENSION_ID}."


def supports_tasks(capabilities: Mapping[str, Any]) -> bool:
    """A legacy message has no capabilities, so no declaration of its client's counts."""
    declared = capabilities.get("extensions")
    return isinstance(declared, dict) and isinstance(declared.get(EXTENSION_ID), dict)


def missing_capability() -> ProtocolError:
    required: dict[str, Any] = {"extensions": {EXTENSION_ID: {}}}
    return ProtocolError(MISSING_CAPABILITY, _NEEDED, {"requiredCapabilities": required})


def require_task_support(request: Any) -> None:
    """Stop a view here if its caller is an MCP client that would have to use ``get_task``."""
    call: Any = get_context(request)
    if call and not supports_tasks(call.capabilities):
        # The older revisions have no error code for it.
        modern = call.exchange.message.modern
        raise Refused(missing_capability()) if modern else PermissionDenied(_NEEDED)
