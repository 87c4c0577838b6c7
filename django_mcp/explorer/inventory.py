"""What an endpoint offers, as plain data. Only ``definition_of`` generates a schema."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from rest_framework.authentication import SessionAuthentication

from django_mcp.catalog.catalog import Catalog
from django_mcp.protocol import codec
from django_mcp.protocol.codec import JSONObject
from django_mcp.routes.route import Route
from django_mcp.tools.tool import Tool

_FAILED = "generating its definition failed; the server's log has the cause"


def contents_of(catalog: Catalog) -> JSONObject:
    options = catalog.options
    return {
        "name": options.name,
        "version": options.version,
        "instructions": options.instructions,
        "takes_session": any(map(_takes_session, options.authentication_classes)),
        **{
            kind: [{"name": name, **_where(entry.route)} for name, entry in entries.items()]
            for kind, entries in _offered(catalog).items()
        },
        "unexposed": [
            {"view": route.view_name, "reason": catalog.reasons[route], **_where(route)}
            for route in sorted(catalog.routes, key=lambda route: route.is_suffix_twin)
            if route in catalog.reasons
        ],
    }


def descriptions_of(catalog: Catalog) -> dict[str, str]:
    """Return each tool's description, for the page to search."""
    descriptions = {}
    for name, tool in catalog.tools.items():
        # A broken view says why when it is opened.
        with suppress(Exception):
            descriptions[name] = tool.description
    return descriptions


def definition_of(catalog: Catalog, kind: str, name: str) -> JSONObject | None:
    entry = _offered(catalog).get(kind, {}).get(name)
    if entry is None:
        return None
    found = {"view": entry.route.view_name, **_where(entry.route)}
    is_tool = isinstance(entry, Tool)
    if fault := entry.fault if is_tool else not entry.definition and _FAILED:
        return found | {"fault": fault}
    return found | {
        "definition": entry.definition,
        "size": len(codec.encode(entry.definition)),
        "writes": is_tool and not entry.read_only,
        "confirms": is_tool and bool(entry.mark.confirm),
    }


def _offered(catalog: Catalog) -> dict[str, Mapping[str, Any]]:
    return {"tools": catalog.tools, "resources": catalog.resources, "prompts": catalog.prompts}


def _where(route: Route) -> JSONObject:
    return {"method": route.method, "path": route.path}


def _takes_session(authenticator: Any) -> bool:
    return isinstance(authenticator, type) and issubclass(authenticator, SessionAuthentication)
