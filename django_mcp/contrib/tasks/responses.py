"""The answer of a view that has enqueued its work."""

from datetime import timedelta
from math import ceil
from time import time
from typing import Any

from django.urls import get_script_prefix, get_urlconf
from django.utils.encoding import escape_uri_path
from msgspec.structs import asdict
from rest_framework.response import Response
from rest_framework.settings import api_settings

from django_mcp.contrib.tasks.addresses import prefix_values, task_path
from django_mcp.contrib.tasks.handles import Handle
from django_mcp.contrib.tasks.owners import owner_mark
from django_mcp.contrib.tasks.states import state_of


class TaskResponse(Response):
    """Takes what ``enqueue()`` returned. The caller can ask after the task for ``ttl``."""

    handle: Handle

    def __init__(
        self,
        result: Any,
        *,
        ttl: timedelta = timedelta(days=1),
        headers: dict[str, str] | None = None,
    ) -> None:
        if not hasattr(result, "is_finished"):
            raise TypeError(f"TaskResponse takes what a task's enqueue() returns, not {result!r}.")
        if ttl <= timedelta(0):
            raise ValueError("The ttl of a TaskResponse must be positive.")
        super().__init__(status=202, headers=headers)
        self["Cache-Control"] = "no-store"
        self.state = state_of(result)
        self._result, self._ttl = result, ttl

    @property
    def renderer_context(self) -> Any:
        return vars(self).get("renderer_context")

    @renderer_context.setter
    def renderer_context(self, context: dict[str, Any]) -> None:
        # This is how DRF tells a response of its request, as soon as the view has returned.
        vars(self)["renderer_context"] = context
        self.handle = handle = self._make_handle(context["view"], context["request"])
        if self._result.is_finished and not self._result.task.get_backend().supports_get_result:
            handle.notes.write("outcome", asdict(self.state), handle.lifetime + 1)
        task_id = handle.seal()
        path = get_script_prefix() + task_path(get_urlconf(), handle.prefix, task_id)[1:]
        self["Location"] = url = context["request"].build_absolute_uri(escape_uri_path(path))
        self.data = {"id": task_id, "status": self.state.status, "url": url, **self.state.details()}

    def _make_handle(self, view: Any, request: Any) -> Handle:
        result, now = self._result, time()
        start = max(now, result.task.run_after.timestamp()) if result.task.run_after else now
        own = list(map(type, view.get_authenticators()))
        return Handle(
            backend=result.backend,
            result_id=str(result.id),
            owner=owner_mark(request, str(result.id)),
            created=int(now),
            lifetime=ceil(start - int(now) + self._ttl.total_seconds()),
            prefix=prefix_values(get_urlconf(), view.kwargs),
            origin="" if own == api_settings.DEFAULT_AUTHENTICATION_CLASSES else request.path_info,
        )
