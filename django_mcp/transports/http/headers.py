"""The headers in which a modern request repeats parts of its body, for proxies to route by."""

import re
from base64 import b64decode, b64encode
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import lru_cache, reduce
from typing import Any

from django.http.request import HttpHeaders

from django_mcp.protocol.codec import JSONObject
from django_mcp.protocol.errors import HEADER_MISMATCH, ProtocolError
from django_mcp.protocol.messages import Message
from django_mcp.tools.tool import Tool

_NAMED_BY = {
    "tools/call": "name",
    "prompts/get": "name",
    "resources/read": "uri",
    **dict.fromkeys(("tasks/get", "tasks/update", "tasks/cancel"), "taskId"),
}
_ENCODED = re.compile(r"=\?base64\?(.*)\?=")
_TOKEN = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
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


def check_param_headers(
    environ: Mapping[str, str], message: Message, tools: Mapping[str, Tool]
) -> None:
    """Check the headers that a tool's schema asks for with ``x-mcp-header``."""
    name = message.params.get("name")
    if message.method != "tools/call" or not isinstance(name, str):
        return
    for header, keys, value in _mirrored(tools.get(name), message.params):
        if not _repeats(read_header(environ, HttpHeaders.to_wsgi_name(header)), value):
            raise _mismatch(header, f"the argument {'.'.join(keys)}", message)


def headers_for(method: str, params: JSONObject, tool: Tool | None) -> dict[str, str]:
    """Return what a client sends with a request, for the checks above to pass."""
    values = {"Mcp-Method": method, "Mcp-Name": params.get(_NAMED_BY.get(method, ""))}
    values.update((header, value) for header, _, value in _mirrored(tool, params))
    return {k: _encode(v) for k, v in values.items() if isinstance(v, str | int | float)}


def broken_declarations(schema: JSONObject) -> Iterator[str]:
    """Say how a schema misuses ``x-mcp-header``. A client must then drop its tool."""
    seen = set()
    for header, keys in _mirrors_in(schema, ()):
        member = reduce(lambda outer, key: outer["properties"][key], keys, schema)
        declared, argument = member["x-mcp-header"], ".".join(keys)
        if not (isinstance(declared, str) and _TOKEN.fullmatch(declared)):
            yield f"{declared!r}, on {argument}, is no header name"
        elif member.get("type") not in ("string", "integer", "boolean"):
            yield f"{argument} is not a string, an integer or a boolean"
        elif header.lower() in seen:
            yield f"{declared!r} is on two arguments"
        seen.add(header.lower())


def _mirrored(tool: Tool | None, params: JSONObject) -> Iterator[tuple[str, tuple[str, ...], Any]]:
    for header, keys in _mirrors_of(tool) if tool else ():
        value = params.get("arguments")
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        yield header, keys, value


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


def _encode(value: str | float) -> str:
    text = value if isinstance(value, str) else str(value).lower()
    if text == text.strip() and _decode(text) == text:
        return text
    return f"=?base64?{b64encode(text.encode()).decode()}?="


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
