"""Encoding a body in a media type that its view parses."""

import re
import secrets
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.conf import settings

from django_mcp.exceptions import ArgumentError, quoted
from django_mcp.protocol import codec
from django_mcp.routes.route import Route
from django_mcp.schema.records import Body
from django_mcp.tools.arguments.forms import Pairs, form_pairs
from django_mcp.tools.arguments.uploads import Upload

MULTIPART = "multipart/form-data"
URLENCODED = "application/x-www-form-urlencoded"

# A name that Django would read back as another, or that could end its header.
_UNSAFE_NAME = re.compile(r'[\x00-\x1f"\\]|\A\s|\s\Z|\A\Z|\A<.*>\Z')
# Django skips a part whose headers do not end within 1024 bytes.
_LONGEST_HEAD = 1000


class Encoded(NamedTuple):
    headers: dict[str, str]
    content: bytes
    #: The fields, if it is a form.
    pairs: Pairs | None = None

    @property
    def may_be_too_big(self) -> bool:
        """Whether it is over Django's limit, which counts no files and binds only some parsers."""
        most = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if most is None or len(self.content) <= most or "Content-Disposition" in self.headers:
            return False
        files = (value for _, value in self.pairs or () if isinstance(value, Upload))
        return bool(len(self.content) - sum(len(file.content) for file in files) > most)


def encode_body(value: Any, body: Body, route: Route) -> Encoded:
    """Encode a body as JSON wherever that can be done."""
    accepted = body.media_types
    try:
        as_json = codec.encode(value)
    except TypeError:
        return _with_files(value, body, route)
    for media_type in accepted:
        if "json" in media_type:
            return Encoded({"Content-Type": media_type}, as_json)
    if isinstance(value, dict) and MULTIPART in accepted:
        return _multipart(form_pairs(value, body.serializer, route))
    if isinstance(value, dict) and URLENCODED in accepted:
        pairs = form_pairs(value, body.serializer, route)
        return Encoded({"Content-Type": URLENCODED}, urlencode(pairs).encode(), pairs)
    if isinstance(value, str) and (raw := raw_types(body)):
        media_type = "text/plain" if "*" in raw[0] else raw[0]
        return Encoded({"Content-Type": f"{media_type}; charset=utf-8"}, value.encode())
    if value == {}:
        return Encoded({}, b"")
    raise _unparsed(body)


def raw_types(body: Body) -> list[str]:
    """Return the media types in which the view takes bytes as they are."""
    forms = (MULTIPART, URLENCODED)
    return [kind for kind in body.media_types if "json" not in kind and kind not in forms]


def _with_files(value: Any, body: Body, route: Route) -> Encoded:
    if isinstance(value, dict) and MULTIPART in body.media_types:
        return _multipart(form_pairs(value, body.serializer, route))
    if isinstance(value, list):
        raise ArgumentError("A body that is a list cannot hold files. Send one item to a call.")
    # FileUploadParser and its kind take one file as the whole body.
    file = next(iter(value.values())) if isinstance(value, dict) and len(value) == 1 else value
    raw = raw_types(body)
    if isinstance(file, Upload) and (raw or file is value):
        fixed = raw and file.content_type not in raw and not any("*" in kind for kind in raw)
        headers = {
            "Content-Type": raw[0] if fixed else file.content_type,
            "Content-Disposition": f"attachment; {file.disposition}",
        }
        return Encoded(headers, file.content)
    if raw:
        raise ArgumentError("The view reads one file as the whole body, so send nothing beside it.")
    raise _unparsed(body)


def _unparsed(body: Body) -> ArgumentError:
    accepted = ", ".join(body.media_types) or "no body"
    return ArgumentError(f"This body cannot be sent: the view reads only {accepted}.")


def _multipart(pairs: Pairs) -> Encoded:
    boundary = secrets.token_hex(16)
    chunks: list[bytes] = []
    for name, value in pairs:
        if _UNSAFE_NAME.search(name):
            raise ArgumentError(f"{quoted(name)} cannot be the name of a form field.")
        head = f'Content-Disposition: form-data; name="{name}"'
        if isinstance(value, Upload):
            head += f"; {value.disposition}\r\nContent-Type: {value.content_type}"
        if len(head.encode()) > _LONGEST_HEAD:
            raise ArgumentError(f"The name or the content_type of {quoted(name)} is too long.")
        content = value.content if isinstance(value, Upload) else value.encode()
        chunks += [f"--{boundary}\r\n{head}\r\n\r\n".encode(), content, b"\r\n"]
    chunks.append(f"--{boundary}--\r\n".encode())
    return Encoded({"Content-Type": f"{MULTIPART}; boundary={boundary}"}, b"".join(chunks), pairs)
