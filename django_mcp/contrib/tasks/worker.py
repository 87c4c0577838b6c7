"""What a running task can say and learn. ``context`` is what ``takes_context=True`` passes."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.utils.functional import Promise
from django.utils.text import Truncator

from django_mcp.contrib.tasks.notes import Notes

logger = logging.getLogger("django_mcp")

#: The one key of a return value that is an error.
ERROR_KEY = "django_mcp.error"
LONGEST_MESSAGE = 200
_MESSAGE_SECONDS = 24 * 60 * 60


class TaskCancelled(Exception):
    """Raise it to end a task as cancelled."""


def report_status(context: Any, message: str) -> None:
    """Set the message that clients see while the task is working."""
    text = Truncator(str(message).encode(errors="replace").decode()).chars(LONGEST_MESSAGE)
    with _despite_the_cache():
        Notes.of(context.task_result).write("message", text, _MESSAGE_SECONDS)


def is_cancelled(context: Any) -> bool:
    """Whether the task's owner has asked for it to stop."""
    return _is_cancelled(context.task_result)


def task_error(detail: Any, *, status: int = 400) -> dict[str, Any]:
    """Make the return value of a task that could not do as asked. The caller sees ``detail``."""
    if not 400 <= status < 500:
        raise ValueError(f"The status of a task's error is from 400 to 499, not {status}.")
    error = str(detail) if isinstance(detail, Promise) else detail
    return {ERROR_KEY: {"status": status, "error": error}}


def refuse_cancelled(task_result: Any, **kwargs: Any) -> None:
    """Receive ``task_started``. The framework has no other way to take a task off its queue."""
    if _is_cancelled(task_result):
        raise TaskCancelled("The task was cancelled before it started.")


def forget_status(task_result: Any, **kwargs: Any) -> None:
    """Receive ``task_finished``. Old messages would crowd cancellations out of a small cache."""
    if task_result.task.takes_context:
        with _despite_the_cache():
            Notes.of(task_result).erase("message")


def _is_cancelled(result: Any) -> bool:
    with _despite_the_cache():
        return Notes.of(result).has("cancelled")
    return False


@contextmanager
def _despite_the_cache() -> Iterator[None]:
    # Every task of the project comes this way, and none should fail for want of a note.
    try:
        yield
    except Exception:
        logger.exception("A task could not use the cache.")
