"""Shaping a view's response into a tool result."""

from typing import Any

import msgspec

from django_mcp import blocks
from django_mcp.dispatch.response import InnerResponse
from django_mcp.exceptions import ArgumentError
from django_mcp.protocol import codec
from django_mcp.protocol.codec import JSONObject
from django_mcp.responses import ContentResponse
from django_mcp.tools.results.bounding import bound_answer, bound_blocks, bound_value
from django_mcp.tools.results.content import binary_block, json_of, lenient_json_of, text_of
from django_mcp.tools.results.failures import encode_failure, failure_of
from django_mcp.tools.results.reports import KEY, as_object
from django_mcp.tools.results.sequels import Asked

# What an output schema can add to a result: a wrapper, and a place for what breaks the schema.
OUTPUT_ALLOWANCE = len(b'{"result":,"_mcp":{"off_schema":{}}}')


def error_result(status: int, error: Any, cap: int | None = None) -> JSONObject:
    return _failed({"status": status, "error": error}, cap)


def json_result(body: bytes) -> JSONObject:
    """Give compact JSON as text and, if it is an object, as structured content too."""
    result: JSONObject = {"content": [blocks.text(body.decode())]}
    if body.startswith(b"{"):
        result["structuredContent"] = msgspec.Raw(body)
    return result


def bounded_result(value: Any, cap: int | None) -> JSONObject:
    """Give any JSON value within the cap. ``_mcp`` names what is left out, and has no ``next``."""
    return json_result(bound_value(msgspec.json.format(codec.encode(value), indent=-1), cap))


def result_of(response: InnerResponse, asked: Asked, cap: int | None) -> JSONObject:
    if response.status >= 300:
        return _failed(failure_of(response), cap)
    if response.unread is not None:
        return _unread(response, asked.writes)
    if response.status == 204:
        return {"content": []}
    if not response.body:
        return _bodiless(response, cap)
    try:
        return _success(response, asked, cap)
    except ArgumentError as error:
        return error_result(400, str(error), cap)


def _success(response: InnerResponse, asked: Asked, cap: int | None) -> JSONObject:
    has_output = asked.operation.output is not None
    if has_output and cap is not None:
        cap -= OUTPUT_ALLOWANCE
    if isinstance(response.original, ContentResponse) and asked.window.pointer is None:
        return {"content": bound_blocks(codec.decode(response.body)["content"], asked, cap)}
    if (body := json_of(response)) is None:
        if (text := text_of(response)) is None:
            return {"content": [binary_block(response)]}
        # Text that is not all there is goes as JSON, so that a report can go with it.
        body = lenient_json_of(response) or codec.encode(text)
        fits = cap is None or len(text.encode()) <= cap
        # With an output schema, NaN in the text would keep the whole answer out of it.
        is_plain = not has_output or body.startswith(b'"')
        if fits and is_plain and bound_answer(body, response, asked, None) is body:
            return {"content": [blocks.text(text)]}
    body = bound_answer(body, response, asked, cap)
    return json_result(as_object(body) if has_output else body)


def _bodiless(response: InnerResponse, cap: int | None) -> JSONObject:
    # For a 201 or a 202, this may be the only way to what was made or started.
    if location := response.original.get("Location"):
        return bounded_result({"status": response.status, "location": location}, cap)
    return {"content": []}


def _failed(failure: JSONObject, cap: int | None) -> JSONObject:
    # No structured content: some clients check even an error's against the output schema.
    return {"content": [blocks.text(encode_failure(failure, cap).decode())], "isError": True}


def _unread(response: InnerResponse, writes: bool) -> JSONObject:
    if writes:
        # Told of an error, a model would make the change again.
        note = f"The request succeeded, so do not repeat it. Its answer {response.unread}."
        return json_result(codec.encode({KEY: {"status": response.status, "note": note}}))
    if response.oversized:
        return error_result(413, f"The answer {response.unread}. Ask for less of it.")
    return error_result(501, f"The answer {response.unread}.")
