"""Encoding a body in a media type that its view parses."""

import re
import secrets
from typing import Any
from urllib.parse import urlencode

from msgspec import UNSET

from django_mcp.exceptions import ArgumentError, quoted
from django_mcp.protocol import codec
from django_mcp.schema.records import Body
from django_mcp.tools.forms import Pairs, form_pairs
from django_mcp.tools.uploads import Upload

MULTIPART = "multipart/form-data"
URLENCODED = "application/x-www-form-urlencoded"


def encode_body(value: Any, body: Body, method: str) -> tuple[dict[str, str], bytes]:
    """Return the content headers and the bytes of a body. JSON is used wherever it can be."""
    if value is UNSET:
        return {}, b""
    try:
        as_json = codec.encode(value)
    except TypeError:
        return _with_files(value, body, method)
    for media_type in body.media_types:
        if "json" in media_type:
            return {"Content-Type": media_type}, as_json
    if isinstance(value, dict) and MULTIPART in body.media_types:
        return _multipart(form_pairs(value, body.serializer, method))
    if isinstance(value, dict) and URLENCODED in body.media_types:
        pairs = form_pairs(value, body.serializer, method)
        return {"Content-Type": URLENCODED}, urlencode(pairs).encode()
    if isinstance(value, str) and body.media_types:
        media_type = body.media_types[0].replace("*/*", "text/plain")
        return {"Content-Type": f"{media_type}; charset=utf-8"}, value.encode()
    if not value:
        return {}, b""
    raise _unparsed(body)


def _with_files(value: Any, body: Body, method: str) -> tuple[dict[str, str], bytes]:
    if isinstance(value, dict) and MULTIPART in body.media_types:
        return _multipart(form_pairs(value, body.serializer, method))
    # FileUploadParser and its kind take one file as the whole body.
    file = next(iter(value.values())) if isinstance(value, dict) and len(value) == 1 else value
    raw = [kind for kind in body.media_types if "json" not in kind and "form" not in kind]
    if isinstance(file, Upload) and (raw or file is value):
        media_type = file.content_type if not raw or "*" in raw[0] else raw[0]
        disposition = f"attachment; {file.disposition}"
        return {"Content-Type": media_type, "Content-Disposition": disposition}, file.content
    raise _unparsed(body)


def _unparsed(body: Body) -> ArgumentError:
    accepted = ", ".join(body.media_types) or "no body"
    return ArgumentError(f"This body cannot be sent: the view reads only {accepted}.")


def _multipart(pairs: Pairs) -> tuple[dict[str, str], bytes]:
    boundary = secrets.token_hex(16)
    chunks: list[bytes] = []
    for name, value in pairs:
        if re.search(r'[\x00-\x1f"\\]', name):
            raise ArgumentError(f"{quoted(name)} cannot be the name of a form field.")
        head = f'--{boundary}\r\nContent-Disposition: form-data; name="{name}"'
        if isinstance(value, Upload):
            head += f"; {value.disposition}\r\nContent-Type: {value.content_type}"
        content = value.content if isinstance(value, Upload) else value.encode()
        chunks += [head.encode(), b"\r\n\r\n", content, b"\r\n"]
    chunks.append(f"--{boundary}--\r\n".encode())
    return {"Content-Type": f"{MULTIPART}; boundary={boundary}"}, b"".join(chunks)
