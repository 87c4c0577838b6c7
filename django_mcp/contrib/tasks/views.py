"""The URL of a task. Every poll and every cancellation comes here, over HTTP or from a call."""

from contextlib import ExitStack
from typing import Any, cast

from django.db import connections, transaction
from django.urls import Resolver404, get_urlconf, resolve
from django.utils import translation
from rest_framework.exceptions import NotFound
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from django_mcp.contrib.tasks.addresses import prefix_values
from django_mcp.contrib.tasks.handles import Handle
from django_mcp.contrib.tasks.owners import is_owner
from django_mcp.contrib.tasks.states import State, cancel, current_state
from django_mcp.dispatch.transactions import never_atomic

UNKNOWN = "There is no such task, or it has expired."
#: Where the answer is left on the request, which middleware cannot replace as it can a response.
STATE_ATTRIBUTE = "mcp_task_state"


class TaskView(APIView):
    """Answers the task's owner alone. To anyone else, there is no such task."""

    permission_classes = ()
    renderer_classes = (JSONRenderer,)
    versioning_class = None
    schema = None

    @classmethod
    def as_view(cls, **initkwargs: Any) -> Any:
        # A worker must see a cancellation at once, even if the cache is a table.
        return never_atomic(super().as_view(**initkwargs))

    def setup(self, request: Any, *args: Any, **kwargs: Any) -> None:
        super().setup(request, *args, **kwargs)
        self._handle = Handle.open(kwargs["task_id"])

    def get_authenticators(self) -> list[Any]:
        """Know the caller as the view that started the task would."""
        handle = getattr(self, "_handle", None)
        view = _view_at(handle.origin, self.request) if handle and handle.origin else None
        return super().get_authenticators() if view is None else view.get_authenticators()

    def get(self, request: Request, task_id: str, **prefix: Any) -> Response:
        return self._answer(task_id, self._state(self._own_handle()))

    def delete(self, request: Request, task_id: str, **prefix: Any) -> Response:
        handle = self._own_handle()
        if self._state(handle).status == "working":
            cancel(handle)
        return self._answer(task_id, self._state(handle))

    def handle_exception(self, exc: Exception) -> Response:
        # DRF rolls back whatever transaction is open. We open none, so it would be a test case's.
        with ExitStack() as savepoints:
            for connection in connections.all(initialized_only=True):
                if connection.in_atomic_block:
                    savepoints.enter_context(transaction.atomic(connection.alias))
            return super().handle_exception(exc)

    def finalize_response(self, request: Any, response: Any, *args: Any, **kwargs: Any) -> Any:
        response["Cache-Control"] = "no-store"
        return super().finalize_response(request, response, *args, **kwargs)

    def _own_handle(self) -> Handle:
        handle = self._handle
        if handle is None or not is_owner(self.request, handle.result_id, handle.owner):
            raise NotFound(UNKNOWN)
        # Another tenant may have a user with the owner's primary key.
        if prefix_values(get_urlconf(), self.kwargs) != handle.prefix:
            raise NotFound(UNKNOWN)
        return handle

    def _state(self, handle: Handle) -> State:
        if (state := current_state(handle)) is None:
            raise NotFound(UNKNOWN)
        return state

    def _answer(self, task_id: str, state: State) -> Response:
        setattr(self.request._request, STATE_ATTRIBUTE, state)
        return Response({"id": task_id, "status": state.status, **state.details()})


def _view_at(path: str, request: Any) -> APIView | None:
    try:
        with translation.override(
            translation.get_language_from_path(path) or translation.get_language()
        ):
            match = resolve(path)
    except Resolver404:
        return None
    callback: Any = match.func
    if not hasattr(callback, "cls"):
        return None
    view = callback.cls(**callback.initkwargs)
    view.action_map = getattr(callback, "actions", {})
    view.request, view.args, view.kwargs = request, match.args, match.kwargs
    return cast(APIView, view)
