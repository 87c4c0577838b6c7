"""A task as a tool's result: how it stands, or what it came to."""

from collections.abc import Mapping

from django_mcp.catalog import names
from django_mcp.contrib.tasks.polls import Poll
from django_mcp.exceptions import ArgumentError
from django_mcp.protocol.codec import JSONObject
from django_mcp.tools.arguments.window import EVERYTHING, Window
from django_mcp.tools.calls.exchange import Exchange
from django_mcp.tools.results.bounding import bound_window
from django_mcp.tools.results.output import Output
from django_mcp.tools.results.reports import KEY, as_object
from django_mcp.tools.results.sequels import Sequel
from django_mcp.tools.results.shaping import (
    OUTPUT_ALLOWANCE,
    bounded_result,
    error_result,
    json_result,
)

GET_TASK = "get_task"


def tool_result(
    exchange: Exchange, poll: Poll, window: Window = EVERYTHING, output: Output | None = None
) -> JSONObject:
    """``output`` is the schema that the result is held to."""
    state, cap = poll.state, exchange.options.max_result_bytes
    if poll.response.unread:
        return error_result(413, f"The task completed, but its result {poll.response.unread}.")
    if state.error is not None:
        return error_result(state.error.get("status", 400), poll.error(), cap)
    if state.status != "completed":
        return status_result(exchange, poll)
    again: JSONObject = {"task_id": poll.task_id}
    if window.fields:
        again["_fields"] = list(window.fields)
    # The tool that started the task would start another.
    sequel = Sequel(again, remarks=(f"Read more with {_getter(exchange.tools)} only.",))
    room = cap - OUTPUT_ALLOWANCE if cap and output else cap
    try:
        body = bound_window(poll.result(), window, sequel, room)
    except ArgumentError as error:
        return error_result(400, str(error), cap)
    return json_result(body) if output is None else output.conform(json_result(as_object(body)))


def status_result(exchange: Exchange, poll: Poll) -> JSONObject:
    state, cap = poll.state, exchange.options.max_result_bytes
    answer: JSONObject = {"task_id": poll.task_id, "status": state.status}
    if state.status == "working":
        getter = _getter(exchange.tools)
        answer[KEY] = {"note": f"Not done yet. Do not start it again: call {getter} in a while."}
    elif state.status == "completed":
        answer[KEY] = {"note": f"{_getter(exchange.tools)} has the result."}
    if message := poll.message():
        answer["message"] = message
    return bounded_result(answer, cap)


def _getter(tools: Mapping[str, object]) -> str:
    return names.unused(GET_TASK, tools)
