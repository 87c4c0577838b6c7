"""Shaping a view's response into a tool result."""

from typing import Any

import msgspec

from django_mcp import blocks
from django_mcp.dispatch.response import InnerResponse
from django_mcp.protocol import codec
from django_mcp.protocol.codec import JSONObject
from django_mcp.responses import ContentResponse
from django_mcp.tools.content import binary_block, json_of, text_of
from django_mcp.tools.failures import failure_of


def error_result(status: int, error: Any) -> JSONObject:
    return _failed({"status": status, "error": error})


def json_result(body: bytes) -> JSONObject:
    """Give compact JSON as text and, if it is an object, as structured content too."""
    result: JSONObject = {"content": [blocks.text(body.decode())]}
    if body.startswith(b"{"):
        result["structuredContent"] = msgspec.Raw(body)
    return result


def result_of(response: InnerResponse, *, writes: bool, wrap: bool) -> JSONObject:
    """``wrap`` puts JSON that is not an object under "result", as an output schema needs."""
    if response.status >= 300:
        return _failed(failure_of(response))
    if response.unread is not None:
        return _unread(response, writes)
    if not response.body or response.status == 204:
        return {"content": []}
    if isinstance(response.original, ContentResponse):
        return {"content": codec.decode(response.body)["content"]}
    if (body := json_of(response)) is not None:
        return json_result(b'{"result":%b}' % body if wrap and body[:1] != b"{" else body)
    text = text_of(response)
    return {"content": [binary_block(response) if text is None else blocks.text(text)]}


def _failed(failure: JSONObject) -> JSONObject:
    # No structured content: some clients check even an error's against the output schema.
    return {"content": [blocks.text(codec.encode(failure).decode())], "isError": True}


def _unread(response: InnerResponse, writes: bool) -> JSONObject:
    if not writes:
        return error_result(413, f"The answer {response.unread}. Ask for less of it.")
    # Told of an error, a model would make the change again.
    note = f"The request succeeded, so do not repeat it. Its answer {response.unread}."
    return json_result(codec.encode({"_mcp": {"status": response.status, "note": note}}))
