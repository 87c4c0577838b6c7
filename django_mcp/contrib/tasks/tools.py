"""``get_task`` and ``cancel_task``, for clients that lack the extension."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django_mcp.catalog import names
from django_mcp.contrib.tasks.polls import PollRefused, poll
from django_mcp.contrib.tasks.results import GET_TASK, status_result, tool_result
from django_mcp.exceptions import ArgumentError, quoted, suggestion
from django_mcp.protocol.codec import JSONObject
from django_mcp.tools.arguments.window import WINDOW_ARGUMENTS, read_window
from django_mcp.tools.calls.call import Call
from django_mcp.tools.calls.exchange import Exchange, Job
from django_mcp.tools.calls.extensions import BuiltinTool
from django_mcp.tools.results.shaping import error_result

_TASK_ID = {"task_id": {"type": "string", "description": "Exactly as an earlier result gave it."}}


def _get(call: Call, task_id: str) -> JSONObject:
    window = read_window(dict(call.arguments))
    return tool_result(call.exchange, poll(call, "GET", task_id), window)


def _cancel(call: Call, task_id: str) -> JSONObject:
    return status_result(call.exchange, poll(call, "DELETE", task_id))


def _builtin(
    name: str,
    description: str,
    properties: JSONObject,
    answer: Callable[[Call, str], JSONObject],
    *,
    writes: bool,
) -> BuiltinTool:
    def run(exchange: Exchange, arguments: dict[str, Any]) -> JSONObject:
        cap = exchange.options.max_result_bytes
        call = Call(exchange, "tool", names.unused(name, exchange.tools), arguments)
        try:
            return answer(call, _read_task_id(arguments, properties))
        except ArgumentError as error:
            return error_result(400, str(error), cap)
        except PollRefused as refusal:
            return error_result(refusal.failure["status"], refusal.failure["error"], cap)

    definition = {
        "name": name,
        "description": description,
        "inputSchema": {
            "type": "object",
            "properties": properties,
            "required": ["task_id"],
            "additionalProperties": False,
        },
        "annotations": {
            "readOnlyHint": not writes,
            "destructiveHint": writes,
            "idempotentHint": True,
            "openWorldHint": False,
        },
    }
    return BuiltinTool(
        definition, lambda exchange, given: Job(partial(run, exchange, given), writes=writes)
    )


def _read_task_id(arguments: dict[str, Any], properties: JSONObject) -> str:
    for key in arguments:
        if key not in properties:
            hint = suggestion(key, properties) or "Give 'task_id'."
            raise ArgumentError(f"Unknown argument {quoted(key)}. {hint}")
    if not isinstance(task_id := arguments.get("task_id"), str):
        raise ArgumentError("'task_id' is required, and must be a string.")
    return task_id.strip()


TOOLS = (
    _builtin(
        GET_TASK,
        "Check on a long-running task that another tool started. Gives its task_id and status "
        "while it is working or if it was cancelled, and its result alone once it has completed.",
        _TASK_ID | WINDOW_ARGUMENTS,
        _get,
        writes=False,
    ),
    _builtin(
        "cancel_task",
        "Ask a long-running task to stop. One that has started may still finish, and nothing "
        "that it has done is undone.",
        _TASK_ID,
        _cancel,
        writes=True,
    ),
)
