"""The protocol's Tasks extension: a task in place of a result, and the methods that follow it."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from time import perf_counter, time

import msgspec

from django_mcp.context import get_context
from django_mcp.contrib.tasks.clients import EXTENSION_ID, missing_capability, supports_tasks
from django_mcp.contrib.tasks.polls import Method, Poll, PollRefused, poll
from django_mcp.contrib.tasks.responses import TaskResponse
from django_mcp.contrib.tasks.results import tool_result
from django_mcp.contrib.tasks.states import FAILURE
from django_mcp.contrib.tasks.tools import TOOLS
from django_mcp.contrib.tasks.views import UNKNOWN, TaskView
from django_mcp.dispatch.response import InnerResponse
from django_mcp.protocol.codec import JSONObject
from django_mcp.protocol.errors import INTERNAL_ERROR, INVALID_PARAMS, REFUSED, ProtocolError
from django_mcp.tools.calls.audit import report
from django_mcp.tools.calls.call import Call
from django_mcp.tools.calls.exchange import Exchange, Job
from django_mcp.tools.calls.extensions import Extension
from django_mcp.tools.results.output import Output

_LEAST_POLL_MS, _MOST_POLL_MS = 1000, 30_000


class _Params(msgspec.Struct, rename="camel"):
    task_id: str


def _result_of(exchange: Exchange, response: InnerResponse) -> JSONObject | None:
    answer = response.original
    if not isinstance(answer, TaskResponse) or response.status >= 300:
        return None
    name = get_context(response.request).name or ""
    output = _output_of(exchange, name)
    handle = answer.handle._replace(tool=name if output else "")
    task = Poll(handle.seal(), handle, answer.state, response)
    if task.state.status == "working" and supports_tasks(exchange.message.capabilities):
        return {"resultType": "task", **_fields(task)}
    return tool_result(exchange, task, output=output)


def _get(exchange: Exchange, task: Poll) -> JSONObject:
    fields = _fields(task)
    if task.state.status == "completed":
        output = _output_of(exchange, task.handle.tool)
        result = tool_result(exchange, task, output=output)
        fields["result"] = {"resultType": "complete", **result}
    elif task.state.status == "failed":
        fields["error"] = {"code": INTERNAL_ERROR, "message": FAILURE}
    return fields


def _acknowledge(exchange: Exchange, task: Poll) -> JSONObject:
    return {}


def _prepare(
    method: Method, answer: Callable[[Exchange, Poll], JSONObject], exchange: Exchange
) -> Job:
    message, writes = exchange.message, method != "GET"
    if not supports_tasks(message.capabilities):
        raise missing_capability()
    task_id = message.read(_Params).task_id
    if writes and exchange.options.read_only:
        raise ProtocolError(REFUSED, "This server is read-only, so it cancels nothing.")
    call = Call(exchange, "tool", message.method, {"task_id": task_id})
    # A cancellation belongs in the audit trail. Polls would drown it.
    exchange.call = call if writes else None

    def run() -> JSONObject:
        started, status = perf_counter(), 500
        try:
            task, status = poll(call, method, task_id), 200
        except PollRefused as refusal:
            status = refusal.failure["status"]
            raise _protocol_error(refusal.failure) from None
        finally:
            report(exchange, status, "ok" if status == 200 else "error", perf_counter() - started)
        return answer(exchange, task)

    return Job(run, writes=writes)


def _protocol_error(failure: JSONObject) -> ProtocolError:
    if failure["status"] == 404:
        return ProtocolError(INVALID_PARAMS, UNKNOWN)
    code = INTERNAL_ERROR if failure["status"] >= 500 else REFUSED
    return ProtocolError(code, f"The task's URL answered {failure['status']}.", failure)


def _fields(task: Poll) -> JSONObject:
    handle, state = task.handle, task.state
    fields = {
        "taskId": task.task_id,
        "status": state.status,
        "createdAt": _timestamp(handle.created),
        "lastUpdatedAt": _timestamp(max(state.updated, handle.created)),
        "ttlMs": handle.lifetime * 1000,
    }
    if message := task.message():
        fields["statusMessage"] = message
    if state.status == "working":
        # A tenth of its age: a long task is asked after less often, and seen not much later.
        tenth = int((time() - handle.created) * 100)
        fields["pollIntervalMs"] = min(max(tenth, _LEAST_POLL_MS), _MOST_POLL_MS)
    return fields


def _timestamp(seconds: float) -> str:
    moment = datetime.fromtimestamp(seconds, UTC)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _output_of(exchange: Exchange, name: str) -> Output | None:
    tool = exchange.tools.get(name)
    schema = None if tool is None or tool.fault else tool.operation.output
    return None if schema is None else Output(schema)


EXTENSION = Extension(
    id=EXTENSION_ID,
    view=TaskView,
    methods={
        "tasks/get": partial(_prepare, "GET", _get),
        "tasks/cancel": partial(_prepare, "DELETE", _acknowledge),
        # No task asks for input, and answers to what was not asked are to be ignored.
        "tasks/update": partial(_prepare, "GET", _acknowledge),
    },
    tools=TOOLS,
    result_of=_result_of,
)
