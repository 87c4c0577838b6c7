"""Long-running calls, served from Django's task framework. See docs/tasks.md."""

from django_mcp.contrib.tasks.clients import require_task_support
from django_mcp.contrib.tasks.responses import TaskResponse
from django_mcp.contrib.tasks.worker import TaskCancelled, is_cancelled, report_status, task_error

__all__ = [
    "TaskCancelled",
    "TaskResponse",
    "is_cancelled",
    "report_status",
    "require_task_support",
    "task_error",
]
