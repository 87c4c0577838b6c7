"""Telling what kind of content a response holds."""

import re

import msgspec

from django_mcp import blocks
from django_mcp.dispatch.response import InnerResponse

_TEXT_TYPE = re.compile(
    r"text/.*|.*[/+](x-)?(json|ndjson|jsonl|xml|yaml|toml|javascript|graphql|sql|csv)"
)
_JSON_TYPES = ("/json", "+json")
# The closing quote is optional, so that a string left open is scanned only once.
_STRING_OR_NON_NUMBER = re.compile(r'"(?:[^"\\]++|\\.)*+"?|(NaN|-?Infinity)')


def json_of(response: InnerResponse) -> bytes | None:
    """Return a JSON body on one line, checked but never decoded, so that every digit survives."""
    if not response.media_type.endswith(_JSON_TYPES):
        return None
    # JSON is UTF-8 whatever its label says, unless it cannot be.
    return _compact(response.body) or _compact(_json_text(response).encode())


def lenient_json_of(response: InnerResponse) -> bytes | None:
    """Make strings of the NaN and Infinity that Python writes, and that JSON does not have."""
    if not response.media_type.endswith(_JSON_TYPES):
        return None
    text = _STRING_OR_NON_NUMBER.sub(lambda m: f'"{m[1]}"' if m[1] else m[0], _json_text(response))
    return _compact(text.encode())


def _json_text(response: InnerResponse) -> str:
    return (text_of(response) or "").removeprefix("\ufeff")


def _compact(body: bytes) -> bytes | None:
    try:
        body = msgspec.json.format(body, indent=-1)
        body.isascii() or body.decode()
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return None
    return body


def text_of(response: InnerResponse) -> str | None:
    if not _TEXT_TYPE.fullmatch(response.media_type):
        return None
    try:
        return response.body.decode(response.original.charset)
    except (UnicodeDecodeError, LookupError):
        return None


def binary_block(response: InnerResponse) -> blocks.Block:
    media_type = response.media_type or "application/octet-stream"
    if media_type.startswith("image/"):
        return blocks.image(response.body, media_type)
    if media_type.startswith("audio/"):
        return blocks.audio(response.body, media_type)
    return blocks.resource(response.request.build_absolute_uri(), response.body, media_type)
