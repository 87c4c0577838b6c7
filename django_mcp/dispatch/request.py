"""Building the inner request, and reading the outer one."""

import copy
from collections.abc import Callable, Mapping
from io import BytesIO
from typing import Any

from django.core.handlers.wsgi import WSGIRequest
from django.http import HttpRequest, HttpResponseBase
from django.urls import ResolverMatch
from msgspec import Struct

from django_mcp.dispatch.caller import Caller, as_wsgi_text, header_environ


class Plan(Struct, kw_only=True):
    """One request to make."""

    method: str
    #: Not percent-encoded, and without the script prefix.
    path: str
    #: Whether the path has led to the view that was meant.
    accepts: Callable[[ResolverMatch], bool]
    query: str = ""
    headers: dict[str, str] = {}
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
    #: Whom DRF's authenticators found, once they have run. A view may change ``user`` later.
    vouched_user: Any = None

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

    @property
    def auth(self) -> Any:
        return self._auth

    @auth.setter
    def auth(self, value: Any) -> None:
        # DRF sets the user and then this, whatever kind of response the view goes on to make.
        self._auth = value
        self.vouched_user = getattr(self, "user", None)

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
    # Django takes a chunked body for an empty one, even where the WSGI server can read it.
    chunked = not declared and request.META.get("wsgi.input_terminated")
    stream = request.META["wsgi.input"] if chunked else request
    # Kept where Django keeps it, for middleware that reads request.body before or after us.
    body: bytes = getattr(request, "_body", b"") or stream.read(limit + 1)
    request._body = body
    return body if len(body) <= limit else None
