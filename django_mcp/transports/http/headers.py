"""The headers in which a modern request repeats parts of its body, for proxies to route by."""

import re
from base64 import b64decode
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Any

from django.http import HttpRequest
from django.http.request import HttpHeaders

from django_mcp.exceptions import ConfigurationError
from django_mcp.protocol.errors import HEADER_MISMATCH, ProtocolError
from django_mcp.protocol.messages import Message
from django_mcp.server import Server
from django_mcp.tools.tool import Tool

_NAMED_BY = {
    "tools/call": "name",
    "prompts/get": "name",
    "resources/read": "uri",
    **dict.fromkeys(("tasks/get", "tasks/update", "tasks/cancel"), "taskId"),
}
_ENCODED = re.compile(r"=\?base64\?(.*)\?=")
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")

#: A header's name, and the keys that lead to the argument that it repeats.
Mirror = tuple[str, tuple[str, ...]]


def read_header(environ: Mapping[str, str], key: str) -> str | None:
    value = environ.get(key)
    return None if value is None else value.strip(" \t")


def check_headers(environ: Mapping[str, str], message: Message) -> None:
    if read_header(environ, "HTTP_MCP_PROTOCOL_VERSION") != message.revision:
        raise _mismatch("MCP-Protocol-Version", "the protocol version in _meta", message)
    if read_header(environ, "HTTP_MCP_METHOD") != message.method:
        raise _mismatch("Mcp-Method", "the method", message)
    key = _NAMED_BY.get(message.method)
    # A name that is no string is a fault of the params, which are checked later.
    name = message.params.get(key) if key else None
    if isinstance(name, str) and not _repeats(read_header(environ, "HTTP_MCP_NAME"), name):
        raise _mismatch("Mcp-Name", f"params.{key}", message)


def check_param_headers(request: HttpRequest, message: Message, server: Server) -> None:
    """Check the headers that a tool's schema asks for with ``x-mcp-header``."""
    name = message.params.get("name")
    if message.method != "tools/call" or not isinstance(name, str):
        return
    try:
        tool = server.catalog(getattr(request, "urlconf", None)).tools.get(name)
    except ConfigurationError:
        # The server is about to report it.
        return
    for header, keys in _mirrors_of(tool) if tool else ():
        value = message.params.get("arguments")
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        if not _repeats(read_header(request.META, HttpHeaders.to_wsgi_name(header)), value):
            raise _mismatch(header, f"the argument {'.'.join(keys)}", message)


@lru_cache(maxsize=4096)
def _mirrors_of(tool: Tool) -> tuple[Mirror, ...]:
    return () if tool.fault else tuple(_mirrors_in(tool.definition["inputSchema"], ()))


def _mirrors_in(schema: Mapping[str, Any], outer: tuple[str, ...]) -> Iterator[Mirror]:
    for key, member in schema.get("properties", {}).items():
        if isinstance(member, Mapping):
            if "x-mcp-header" in member:
                yield f"Mcp-Param-{member['x-mcp-header']}", (*outer, key)
            yield from _mirrors_in(member, (*outer, key))


def _repeats(header: str | None, value: Any) -> bool:
    if not isinstance(value, str | int | float):
        # A proxy must not route by a value that the body lacks.
        return header is None
    text = None if header is None else _decode(header)
    if isinstance(value, str) or text is None:
        return text == value
    if isinstance(value, bool):
        return text == str(value).lower()
    return bool(_NUMBER.fullmatch(text)) and Decimal(text) == Decimal(str(value))


def _decode(header: str) -> str | None:
    if not (header.isascii() and header.isprintable()):
        return None
    encoded = _ENCODED.fullmatch(header)
    try:
        return b64decode(encoded[1], validate=True).decode() if encoded else header
    except ValueError:
        return None


def _mismatch(header: str, part: str, message: Message) -> ProtocolError:
    problem = f"The {header} header is missing, or differs from {part}."
    return ProtocolError(HEADER_MISMATCH, problem, request_id=message.id)
