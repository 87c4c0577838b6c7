"""Asking a task's URL on a caller's behalf, so that middleware and authenticators have a say."""

from typing import Literal

from msgspec import Struct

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
    task_id: str
    handle: Handle
    state: State
    #: None where the task had ended by the time its own view answered.
    response: InnerResponse | None = None

    def result(self) -> bytes:
        """Return a completed task's JSON as an HTTP caller gets it, after any middleware."""
        if self.response is None:
            return codec.encode(self.state.value)
        body = json_of(self.response) or b"null"
        return bytes(members_of(body).get("result", body)) if is_object(body) else body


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
