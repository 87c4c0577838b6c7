"""One call of a tool, a resource or a prompt, as its view and its auditors see it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from types import TracebackType
from typing import Any, Self

from django_mcp.context import REQUEST_ATTRIBUTE, Context, Kind
from django_mcp.dispatch.caller import Caller, header_environ
from django_mcp.dispatch.handler import WrongView, dispatch
from django_mcp.dispatch.request import InnerRequest, Plan, Refused
from django_mcp.dispatch.response import InnerResponse
from django_mcp.exceptions import ArgumentError, quoted
from django_mcp.tools.calls.exchange import Exchange
from django_mcp.tools.calls.inquiry import Inquiry
from django_mcp.tools.calls.progress import Progress
from django_mcp.tracing import trace_headers


class Call(Context):
    """Use it as a context manager, round everything that may ask or run the view."""

    def __init__(
        self,
        exchange: Exchange,
        kind: Kind,
        name: str,
        arguments: Mapping[str, Any],
        *,
        uri: str | None = None,
        reports_progress: bool = False,
    ) -> None:
        message = exchange.message
        self.kind, self.name, self.uri, self.arguments = kind, name, uri, arguments
        self.client, self.capabilities = message.client, message.capabilities
        self.meta, self.request_id = message.meta, message.id
        self.exchange = exchange
        self._request: InnerRequest | None = None
        self._progress: Progress | None = None
        if reports_progress and exchange.send and message.progress_token is not None:
            self._progress = Progress(message, exchange.send)

    def __enter__(self) -> Self:
        if self.exchange.call is not None:
            self.exchange.call = self
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self._progress = None
        if isinstance(error, Refused):
            raise error.error from None

    @property
    def user(self) -> Any:
        known = self.exchange.caller.user
        return getattr(self._request, "user", None) if known is None else known

    @property
    def cancelled(self) -> bool:
        return self.exchange.cancelled

    def progress(self, done: float, total: float | None = None, message: str | None = None) -> None:
        if self._progress is not None and not self.cancelled:
            self._progress.report(done, total, message)

    def elicit(self, message: str, serializer: Any, *, key: str | None = None) -> Any:
        return self.inquiry.elicit(str(message), serializer, key)

    def ask(
        self, requests: Mapping[str, Mapping[str, Any]], *, require_state: bool = True
    ) -> dict[str, Any]:
        return self.inquiry.ask(requests, require_state=require_state)

    @cached_property
    def inquiry(self) -> Inquiry:
        identity = replace(self.exchange.caller, user=self.user).identity
        return Inquiry(
            self.exchange.message, [identity, self.kind, self.name, self.uri, self.arguments]
        )

    def send(self, plan: Plan) -> InnerResponse:
        """Run the planned request as this caller."""
        exchange = self.exchange
        if exchange.options.headers is not None:
            plan.headers.update(exchange.options.headers(self) or {})
        caller = exchange.caller
        if "traceparent" in self.meta or "baggage" in self.meta:
            caller = _in_trace(caller, trace_headers(self.meta))
        request = self._request = InnerRequest(plan, caller, {REQUEST_ATTRIBUTE: self})
        try:
            exchange.response = dispatch(request, exchange.options.max_response_bytes)
        except WrongView:
            raise ArgumentError(
                f"These values make the path {quoted(plan.path)}, which belongs to another view."
            ) from None
        return exchange.response


def _in_trace(caller: Caller, headers: Mapping[str, str]) -> Caller:
    """Put the message's trace context in place of the transport's."""
    environ = dict(caller.environ)
    if "traceparent" in headers:
        environ.pop("HTTP_TRACESTATE", None)
    return replace(caller, environ=environ | header_environ(headers))
