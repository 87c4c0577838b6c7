"""Telling what kind of content a response holds."""

import re

import msgspec

from django_mcp import blocks
from django_mcp.dispatch.response import InnerResponse

_TEXT_TYPE = re.compile(
    r"text/.*|.*[/+](x-)?(json|ndjson|jsonl|xml|yaml|toml|javascript|graphql|sql|csv)"
)


def json_of(response: InnerResponse) -> bytes | None:
    """Return a JSON body on one line, checked but never decoded, so that every digit survives."""
    if not response.media_type.endswith(("/json", "+json")) or not response.body:
        return None
    try:
        body = msgspec.json.format(response.body, indent=-1)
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
