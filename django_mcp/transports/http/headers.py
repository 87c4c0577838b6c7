"""The headers in which a modern request repeats parts of its body, for proxies to route by."""

import re
from base64 import b64decode
from collections.abc import Mapping

from django_mcp.protocol.errors import HEADER_MISMATCH, ProtocolError
from django_mcp.protocol.messages import Message

_NAMED_BY = {
    "tools/call": "name",
    "prompts/get": "name",
    "resources/read": "uri",
    **dict.fromkeys(("tasks/get", "tasks/update", "tasks/cancel"), "taskId"),
}
_ENCODED = re.compile(r"=\?base64\?(.*)\?=")


def read_header(environ: Mapping[str, str], key: str) -> str | None:
    value = environ.get(key)
    return None if value is None else value.strip(" \t")


def check_headers(environ: Mapping[str, str], message: Message) -> None:
    if read_header(environ, "HTTP_MCP_PROTOCOL_VERSION") != message.revision:
        raise _mismatch("MCP-Protocol-Version", "the protocol version in _meta", message)
    if read_header(environ, "HTTP_MCP_METHOD") != message.method:
        raise _mismatch("Mcp-Method", "the method", message)
    key = _NAMED_BY.get(message.method, "")
    # A name that is no string is a fault of the params, which are checked later.
    name = message.params.get(key) if key else None
    if isinstance(name, str) and _decode(read_header(environ, "HTTP_MCP_NAME")) != name:
        raise _mismatch("Mcp-Name", f"params.{key}", message)


def _decode(value: str | None) -> str | None:
    if value is None or not (value.isascii() and value.isprintable()):
        return None
    encoded = _ENCODED.fullmatch(value)
    try:
        return b64decode(encoded[1], validate=True).decode() if encoded else value
    except ValueError:
        return None


def _mismatch(header: str, part: str, message: Message) -> ProtocolError:
    problem = f"The {header} header is missing, or differs from {part}."
    return ProtocolError(HEADER_MISMATCH, problem, request_id=message.id)
