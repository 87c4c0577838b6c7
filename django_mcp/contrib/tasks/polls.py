"""Asking a task's URL on a caller's behalf, so that middleware and authenticators have a say."""

from typing import Any, Literal

from msgspec import Struct, json

from django_mcp.contrib.tasks.addresses import task_path
from django_mcp.contrib.tasks.handles import Handle
from django_mcp.contrib.tasks.states import State
from django_mcp.contrib.tasks.views import STATE_ATTRIBUTE, UNKNOWN, TaskView
from django_mcp.dispatch.request import Plan
from django_mcp.dispatch.response import InnerResponse
from django_mcp.protocol import codec
from django_mcp.protocol.codec import JSONObject
from django_mcp.tools.calls.call import Call
from django_mcp.tools.fragments import is_object, members_of
from django_mcp.tools.results.content import json_of
from django_mcp.tools.results.failures import failure_of

Method = Literal["GET", "DELETE"]


class PollRefused(Exception):
    def __init__(self, failure: JSONObject) -> None:
        #: ``{"status": ..., "error": ...}``
        self.failure = failure


class Poll(Struct, frozen=True):
    """What a task has to say is read from the response, since middleware may have edited that."""

    task_id: str
    handle: Handle
    state: State
    #: From the task's URL, or from the view that started it.
    response: InnerResponse

    def message(self) -> str | None:
        if self.state.status != "working":
            return self.state.message
        message = json.decode(self._member("message", None))
        return message if isinstance(message, str) else None

    def result(self) -> bytes:
        return self._member("result", self.state.value)

    def error(self) -> Any:
        """Return the detail of a task that ended with an error."""
        error = json.decode(self._member("error", self.state.error))
        return error.get("error", error) if isinstance(error, dict) else error

    def _member(self, name: str, original: Any) -> bytes:
        body = json_of(self.response)
        if body is None:
            # The view that started the task renders something other than JSON.
            return codec.encode(original)
        return bytes(members_of(body).get(name, body)) if is_object(body) else body


def poll(call: Call, method: Method, task_id: str) -> Poll:
    # Only what we signed goes into a path.
    if (handle := Handle.open(task_id)) is None:
        raise _unknown()
    plan = Plan(
        method=method,
        path=task_path(call.exchange.caller.urlconf, handle.prefix, task_id),
        accepts=lambda match: getattr(match.func, "cls", None) is TaskView,
        headers={"Accept": "application/json"},
    )
    with call:
        response = call.send(plan)
    if response.status == 404:
        raise _unknown()
    if response.status >= 300:
        raise PollRefused(failure_of(response))
    return Poll(task_id, handle, getattr(response.request, STATE_ATTRIBUTE), response)


def _unknown() -> PollRefused:
    return PollRefused({"status": 404, "error": UNKNOWN})
