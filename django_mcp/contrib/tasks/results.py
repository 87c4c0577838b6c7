"""A task as a tool's result: how it stands, or what it came to."""

import sys
from collections.abc import Mapping

from django_mcp.catalog import names
from django_mcp.contrib.tasks.polls import Poll
from django_mcp.protocol.codec import JSONObject
from django_mcp.tools.bounding import PART_KEY
from django_mcp.tools.cutting import Cutter
from django_mcp.tools.envelopes import page_of
from django_mcp.tools.exchange import Exchange
from django_mcp.tools.fragments import ROOT, is_array, is_object, resolve
from django_mcp.tools.output import Output
from django_mcp.tools.reports import KEY, attach
from django_mcp.tools.results import bounded_result, error_result, json_result
from django_mcp.tools.selection import narrow, unknown_field
from django_mcp.tools.sequels import Sequel
from django_mcp.tools.window import EVERYTHING, Window

GET_TASK = "get_task"

# What an output schema can add to a result.
_OUTPUT_ALLOWANCE = 40


def tool_result(
    exchange: Exchange, poll: Poll, window: Window = EVERYTHING, output: Output | None = None
) -> JSONObject:
    """``output`` is the schema that the result is held to. ArgumentError is for a bad window."""
    state, cap = poll.state, exchange.options.max_result_bytes
    if state.error is not None:
        return error_result(state.error.get("status", 400), state.error.get("error"), cap)
    if state.status != "completed":
        return status_result(exchange, poll)
    if poll.response is not None and poll.response.unread:
        return error_result(413, f"The task completed, but its result {poll.response.unread}.")
    if output is None:
        return json_result(_part(exchange, poll, window, cap))
    body = _part(exchange, poll, window, cap and cap - _OUTPUT_ALLOWANCE)
    return output.conform(json_result(body if is_object(body) else b'{"result":%b}' % body))


def status_result(exchange: Exchange, poll: Poll) -> JSONObject:
    state, cap = poll.state, exchange.options.max_result_bytes
    answer: JSONObject = {"task_id": poll.task_id, "status": state.status}
    if state.status == "working":
        getter = _getter(exchange.tools)
        answer[KEY] = {"note": f"Not done yet. Do not start it again: call {getter} in a while."}
    elif state.status == "completed":
        answer[KEY] = {"note": f"{_getter(exchange.tools)} has the result."}
    if state.message:
        answer["message"] = state.message
    return bounded_result(answer, cap)


def _part(exchange: Exchange, poll: Poll, window: Window, cap: int | None) -> bytes:
    body, pointer = poll.result(), window.pointer
    if pointer is not None:
        body = bytes(resolve(body, pointer))
    page = page_of(body) if pointer is None or is_array(body) else None
    if window.fields and pointer is None:
        rows = body if page is None else page.rows
        narrowed, absent = narrow(rows, window.fields)
        if absent:
            raise unknown_field(rows, absent[0], cap)
        page = page and page.with_rows(narrowed)
        body = bytes(narrowed) if page is None else page.encode()
    if pointer is None and not window.offset and len(body) <= (cap or len(body)):
        return body
    again: JSONObject = {"task_id": poll.task_id}
    if window.fields:
        again["_fields"] = list(window.fields)
    # The tool that started the task would start another.
    sequel = Sequel(again, remarks=(f"Read more with {_getter(exchange.tools)} only.",))
    cutter = Cutter(cap or sys.maxsize, sequel, window.offset, pointer or ROOT)
    cut = cutter.cut(body, page)
    return attach(cut.value, cut.report, PART_KEY if pointer or cut.is_excerpt else None)


def _getter(tools: Mapping[str, object]) -> str:
    return names.unused(GET_TASK, tools)
