"""The endpoint: one POST, one message, one reply."""

from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from rest_framework.exceptions import APIException
from rest_framework.parsers import BaseParser
from rest_framework.views import APIView

from django_mcp.conf import Options
from django_mcp.context import get_context
from django_mcp.dispatch.caller import Caller
from django_mcp.dispatch.request import read_body
from django_mcp.dispatch.response import InnerResponse
from django_mcp.dispatch.transactions import never_atomic
from django_mcp.protocol.errors import ProtocolError
from django_mcp.protocol.messages import Message, read_message
from django_mcp.server import Server, default_server
from django_mcp.tools.calls.audit import report
from django_mcp.tools.calls.exchange import Exchange, Job
from django_mcp.transports.http.deferral import may_defer, view_stands_guard
from django_mcp.transports.http.denial import denial
from django_mcp.transports.http.guard import NO_GUARD, guard_for
from django_mcp.transports.http.headers import check_headers, check_param_headers, read_header
from django_mcp.transports.http.listening import can_listen, listen_response
from django_mcp.transports.http.origin import origin_is_allowed
from django_mcp.transports.http.progress import progress_response
from django_mcp.transports.http.replies import json_response, refusal, reply_response
from django_mcp.transports.http.tickets import TICKET_HEADER, honour_ticket

_CALLS = ("tools/call", "resources/read", "prompts/get")


class _NoForm(BaseParser):
    """Leaves the body unread when an authenticator or the CSRF check looks for a form."""

    media_type = "*/*"

    def parse(self, *args: Any, **kwargs: Any) -> QueryDict:
        return QueryDict()


class MCPView(APIView):
    """Serves a ``Server`` over HTTP, under that server's policy and none of DRF's defaults.

    Synchronous under ASGI too, where Django gives each request a thread for its sync code.
    """

    server: Server | None = None
    http_method_names = ["post"]
    schema = None
    parser_classes = (_NoForm,)
    #: For a ScopedRateThrottle in THROTTLE_CLASSES.
    throttle_scope = "mcp"
    #: The message being answered, once it has been read.
    exchange: Exchange | None = None

    policy: Options
    _guard = NO_GUARD
    _checked = False

    @classmethod
    def as_view(cls, **initkwargs: Any) -> Any:
        for name in ("authentication_classes", "permission_classes", "throttle_classes"):
            if name in initkwargs or getattr(cls, name) is not getattr(APIView, name):
                raise TypeError(f"Give {name} to the Server: as_view(server=Server({name}=...)).")
        # Each inner view gets its usual transaction, and commits before its result is read.
        return never_atomic(super().as_view(**initkwargs))

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        server = self.server or default_server()
        self.policy = server.options
        self.authentication_classes = self.policy.authentication_classes
        self.permission_classes = self.policy.permission_classes
        self.throttle_classes = self.policy.throttle_classes
        self._guard = guard_for(request, self.policy)
        try:
            response = self._screen(request) or self._serve(server, request)
        except (APIException, Http404, PermissionDenied) as error:
            response = denial(error, self, self._guard)
        response["Cache-Control"] = "no-store"
        # For in-process test clients, which are handed this very object.
        response.exchange = self.exchange  # type: ignore[attr-defined]
        return response

    def _screen(self, request: HttpRequest) -> HttpResponse | None:
        if get_context(request):
            return refusal(403, "A call cannot be made to the MCP endpoint itself.")
        if not origin_is_allowed(request, self.policy.allowed_origins):
            return refusal(403, "This Origin is not allowed.")
        if request.method != "POST":
            response = refusal(405, "Send each message as a POST. There is no stream or session.")
            response["Allow"] = "POST"
            return response
        return None

    def _serve(self, server: Server, request: HttpRequest) -> HttpResponseBase:
        # A subclass may have hooks of its own that need the caller.
        if type(self) is not MCPView or not may_defer(request, self.policy):
            self._admit(request)
        try:
            return self._answer(server, request)
        finally:
            # Whatever came of it is for this caller only if the view or the endpoint says so.
            inner = self.exchange and self.exchange.response
            if not (inner and inner.authenticated):
                self._admit(request)
            if inner and "HTTP_COOKIE" in request.META:
                _adopt_session(request, inner)

    def _admit(self, request: HttpRequest) -> None:
        """Apply the endpoint's policy, once."""
        if self._checked:
            return
        self._checked = True
        if _needs_no_csrf_token(request):
            request.csrf_processing_done = True  # type: ignore[attr-defined]
        self.request = self.initialize_request(request)
        self.perform_authentication(self.request)
        self._guard.admit(self.request)
        self.check_permissions(self.request)
        self.check_throttles(self.request)

    def _answer(self, server: Server, request: HttpRequest) -> HttpResponseBase:
        if (request.content_type or "").lower() != "application/json":
            return refusal(415, "The Content-Type must be application/json.")
        body = read_body(request, self.policy.max_request_bytes)
        if body is None:
            return refusal(
                413, f"A message may have {self.policy.max_request_bytes:,} bytes at most."
            )
        try:
            message = read_message(body, read_header(request.META, "HTTP_MCP_PROTOCOL_VERSION"))
            if message.id is None:
                return HttpResponse(status=202)
            if message.modern:
                check_headers(request.META, message)
            exchange, job = self._prepare(server, request, message)
            if message.modern:
                check_param_headers(request.META, message, exchange.tools)
        except ProtocolError as error:
            return json_response(error.reply(), 400)
        try:
            self._guard.permit(job)
        except APIException as error:
            report(exchange, error.status_code, "error")
            raise
        if TICKET_HEADER in request.META:
            job = honour_ticket(request, exchange, job)
        job = self._guard.escort(exchange, job)
        if job.streams:
            listens = message.method == "subscriptions/listen"
            return (listen_response if listens else progress_response)(request, exchange, job)
        return reply_response(job.run(), modern=message.modern)

    def _prepare(
        self, server: Server, request: HttpRequest, message: Message
    ) -> tuple[Exchange, Job]:
        if message.method not in _CALLS:
            self._admit(request)
        caller = Caller.from_request(self.request if self._checked else request)
        has_room = can_listen(request, self.policy)
        self.exchange = Exchange(message, caller, self.policy, can_listen=has_room)
        job = server.prepare(self.exchange)
        # A stream cannot be taken back, and a question is put to a known caller.
        if self._checked or (
            job.route
            and not (job.streams or job.confirms)
            and view_stands_guard(job.route, self.policy.authentication_classes)
        ):
            return self.exchange, job
        self._admit(request)
        return self._prepare(server, request, message)


def _needs_no_csrf_token(request: HttpRequest) -> bool:
    """SessionAuthentication would demand one of a caller whom middleware knows by a header."""
    if not request.COOKIES:
        return True
    # A load balancer's cookie changes nothing, but an authenticator may read one of its own.
    user = getattr(request, "user", None)
    has_session = settings.SESSION_COOKIE_NAME in request.COOKIES
    return not has_session and getattr(user, "is_authenticated", False)


def _adopt_session(request: HttpRequest, inner: InnerResponse) -> None:
    """Make the caller's session, as the view left it, the one that the outer request saves.

    The outer copy would overwrite the view's changes, and only its cookie reaches the client.
    """
    session: Any = getattr(inner.request, "session", None)
    # The cookie may have been withheld from the view, or replaced by the HEADERS hook.
    name = settings.SESSION_COOKIE_NAME
    is_callers = inner.request.COOKIES.get(name) == request.COOKIES.get(name, False)
    # Django saves no session after a failure.
    if is_callers and getattr(session, "modified", False) and inner.status < 500:
        request.session = session
