"""A view's response as the contents of a resource."""

from django.http import HttpResponse
from msgspec.structs import replace

from django_mcp import blocks
from django_mcp.dispatch.response import InnerResponse, bare_type
from django_mcp.protocol import codec
from django_mcp.protocol.codec import JSONObject
from django_mcp.responses import ContentResponse
from django_mcp.tools.results.content import json_of, text_of

_BYTES = "application/octet-stream"
# What a response says when its view has not thought about it.
_VAGUE_TYPES = ("", _BYTES, "text/html", "text/plain")


def contents_of(response: InnerResponse, uri: str, declared: str | None) -> list[JSONObject]:
    """Label the body with the ``declared`` type, unless the response knows better."""
    if isinstance(response.original, ContentResponse):
        parts = codec.decode(response.body)["content"]
        return [_from_block(block, uri, declared) for block in parts]
    media_type = response.media_type or _BYTES
    if declared and not bare_type(declared).endswith("json") and _is_json_string(response):
        # Response("# Title") under the JSON renderer: the string is the resource.
        return [blocks.resource(uri, codec.decode(response.body), declared)["resource"]]
    if declared and response.media_type in (*_VAGUE_TYPES, bare_type(declared)):
        media_type = declared
        # So that the declared type also decides between text and bytes.
        label = HttpResponse(content_type=declared, charset=response.original.charset)
        response = replace(response, original=label)
    text = text_of(response)
    return [blocks.resource(uri, response.body if text is None else text, media_type)["resource"]]


def _is_json_string(response: InnerResponse) -> bool:
    return response.body.startswith(b'"') and json_of(response) is not None


def _from_block(block: blocks.Block, uri: str, declared: str | None) -> JSONObject:
    match block:
        case {"type": "resource", "resource": dict(contents)}:
            return contents
        case {"type": "text", "text": text}:
            return {"uri": uri, "mimeType": declared or "text/plain", "text": text}
        case {"type": "resource_link", "uri": target}:
            return {"uri": uri, "mimeType": "text/uri-list", "text": target}
    return {"uri": uri, "mimeType": block["mimeType"], "blob": block["data"]}
