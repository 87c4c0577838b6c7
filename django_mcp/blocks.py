"""Content blocks, for a ``ContentResponse`` or a prompt's messages."""

from base64 import b64encode
from typing import Any

Block = dict[str, Any]


def text(value: str) -> Block:
    return {"type": "text", "text": value}


def image(data: bytes, mime_type: str) -> Block:
    return {"type": "image", "data": b64encode(data).decode(), "mimeType": mime_type}


def audio(data: bytes, mime_type: str) -> Block:
    return {**image(data, mime_type), "type": "audio"}


def resource(uri: str, data: str | bytes, mime_type: str) -> Block:
    """Embed the contents of a resource."""
    payload = {"text": data} if isinstance(data, str) else {"blob": b64encode(data).decode()}
    return {"type": "resource", "resource": {"uri": uri, "mimeType": mime_type, **payload}}


def link(uri: str, name: str) -> Block:
    """Point to a resource that the client may read."""
    return {"type": "resource_link", "uri": uri, "name": name}


_STRING_FIELDS = {
    "text": ("text",),
    "image": ("data", "mimeType"),
    "audio": ("data", "mimeType"),
    "resource_link": ("uri", "name"),
}


def as_block(value: Any) -> Block:
    """Make a text block of a string, and refuse whatever else a client would refuse."""
    match value:
        case str():
            return text(value)
        case {"type": "resource", "resource": {"uri": str(), "text": str()}} | {
            "type": "resource",
            "resource": {"uri": str(), "blob": str()},
        }:
            return dict(value)
        case {"type": str(kind)} if kind in _STRING_FIELDS and all(
            isinstance(value.get(name), str) for name in _STRING_FIELDS[kind]
        ):
            return dict(value)
    raise ValueError("A content block is a string, or a dict made by django_mcp.blocks.")
