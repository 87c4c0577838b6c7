"""Where a task stands, from its backend and its notes, and the one way to change that."""

from typing import Any, Literal

from msgspec import Struct

from django_mcp.contrib.tasks.framework import (
    TaskResultDoesNotExist,
    TaskResultStatus,
    task_backends,
)
from django_mcp.contrib.tasks.handles import Handle
from django_mcp.contrib.tasks.notes import Note
from django_mcp.contrib.tasks.worker import ERROR_KEY, TaskCancelled

FAILURE = "The task failed. The server's log has the cause."

_CANCELLED = f"{TaskCancelled.__module__}.{TaskCancelled.__qualname__}"
#: A task can wait in its queue for longer than its handle lasts.
_SPARE_SECONDS = 30 * 24 * 60 * 60


class State(Struct, frozen=True):
    status: Literal["working", "completed", "failed", "cancelled"]
    #: Seconds since the epoch.
    updated: float
    message: str | None = None
    #: What a completed task returned.
    value: Any = None
    #: ``{"status": ..., "error": ...}`` if it failed, or completed with ``task_error``.
    error: dict[str, Any] | None = None

    def details(self) -> dict[str, Any]:
        """Return what an HTTP caller is told besides the status."""
        if self.error is not None:
            return {"error": self.error}
        if self.status == "completed":
            return {"result": self.value}
        return {"message": self.message} if self.message else {}


def state_of(result: Any, note: Note | None = None) -> State:
    """Translate a ``TaskResult``, and the message that its task has left."""
    moments = (result.enqueued_at, result.started_at, result.finished_at)
    updated = max((moment.timestamp() for moment in moments if moment), default=0)
    if result.status == TaskResultStatus.SUCCESSFUL:
        value = result.return_value
        if isinstance(value, dict) and isinstance(error := value.get(ERROR_KEY), dict):
            return State("completed", updated, error=error)
        return State("completed", updated, value=value)
    if result.status == TaskResultStatus.FAILED:
        if result.errors and result.errors[-1].exception_class_path == _CANCELLED:
            return State("cancelled", updated)
        return State("failed", updated, FAILURE, error={"status": 500, "error": FAILURE})
    if result.status == TaskResultStatus.READY:
        return State("working", updated, "Waiting to start.")
    if note is None:
        return State("working", updated)
    return State("working", max(updated, note.written), note.value)


def current_state(handle: Handle) -> State | None:
    """Return None if the backend no longer has the task."""
    notes = handle.notes.read()
    if "outcome" in notes:
        return State(**notes["outcome"].value)
    if "withdrawn" in notes:
        return State("cancelled", notes["withdrawn"].written)
    result = _fetch(handle)
    return None if result is None else state_of(result, notes.get("message"))


def cancel(handle: Handle) -> None:
    """Ask a task to stop. It counts as cancelled only once it is certain to do no more."""
    seconds = handle.seconds_left + _SPARE_SECONDS
    handle.notes.write("cancelled", True, seconds)
    # A worker claims a task and then reads the note. So one that is unclaimed now will never run.
    result = _fetch(handle)
    if result is not None and result.status == TaskResultStatus.READY:
        handle.notes.write("withdrawn", True, handle.seconds_left + 1)


def _fetch(handle: Handle) -> Any:
    if handle.backend not in task_backends:
        return None
    try:
        return task_backends[handle.backend].get_result(handle.result_id)
    except TaskResultDoesNotExist:
        return None
    except NotImplementedError:
        # Such a backend's results live in the cache alone, which has let this one go.
        return None
