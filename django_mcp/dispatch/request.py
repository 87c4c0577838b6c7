"""Building the inner request, and reading the outer one."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any

from django.core.handlers.wsgi import WSGIRequest
from django.http import HttpRequest, HttpResponseBase
from django.urls import ResolverMatch

from django_mcp.dispatch.caller import Caller, as_wsgi_text, header_environ


@dataclass(slots=True, kw_only=True)
class Plan:
    """One request to make."""

    method: str
    #: Not percent-encoded, and without the script prefix.
    path: str
    #: Whether the path has led to the view that was meant.
    accepts: Callable[[ResolverMatch], bool]
    query: str = ""
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes = b""
    #: Runs after all the middleware, just before the view, and may answer in its place.
    gate: Callable[["InnerRequest"], HttpResponseBase | None] | None = None


class Interrupted(BaseException):
    """Ends an inner request early, rolling back its transaction. ``dispatch`` raises it again.

    Not an Exception, so that no view, exception handler or error reporter takes it for a failure.
    """


class Refused(Interrupted):
    """Carries an ordinary error past a view, to whoever made the call."""

    def __init__(self, error: Exception) -> None:
        self.error = error


class InnerRequest(WSGIRequest):
    interruption: Interrupted | None = None

    def __init__(self, plan: Plan, caller: Caller, attributes: Mapping[str, Any]) -> None:
        environ: dict[str, Any] = {
            **caller.environ,
            **header_environ(plan.headers),
            "REQUEST_METHOD": plan.method,
            "PATH_INFO": as_wsgi_text(plan.path),
            "QUERY_STRING": plan.query,
            "wsgi.input": BytesIO(plan.body),
        }
        if plan.method != "GET":
            environ["CONTENT_LENGTH"] = str(len(plan.body))
        super().__init__(environ)
        self.plan = plan
        vars(self).update(attributes)
        if caller.forced:
            self._force_auth_user = self._cached_user = self._acached_user = caller.user
            self._force_auth_token = caller.auth

    def duplicate(self) -> "InnerRequest":
        """Return a copy that can be authenticated and parsed without using this one up."""
        twin = copy.copy(self)
        twin._stream = BytesIO(self.plan.body)
        return twin


def read_body(request: HttpRequest, limit: int) -> bytes | None:
    """Read a body under our own limit instead of Django's. Return None if it is over."""
    declared = request.META.get("CONTENT_LENGTH") or ""
    if declared.isdecimal() and float(declared) > limit:
        return None
    body: bytes | None = getattr(request, "_body", None)
    if body is None:
        # Kept where Django keeps it, for middleware that reads request.body on the way out.
        body = request._body = request.read(limit + 1)
    return body if len(body) <= limit else None
