"""W3C trace context from a message's ``_meta``, and OpenTelemetry spans where it is in use."""

import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import Context
from functools import lru_cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from opentelemetry.trace import Span, Tracer, TracerProvider

#: What W3C Baggage asks every hop to carry. No valid tracestate in use comes near it.
LONGEST_VALUE = 8192

# The conventions count these JSON-RPC codes against the client's span, and not the server's.
_CALLERS_MISTAKES = (-32700, -32600, -32601, -32602, -32002)

_IDS = r"-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}"
_STATE = r"[a-z0-9][a-z0-9_*/@-]{0,255}=[ -+\--<>-~]{1,256}+"
_ITEM = r"[\w!#$%&'*+.^`|~-]++[ \t]*+=[\t -+\--~]*+"
_FORMATS = {
    # A later version may add fields.
    "traceparent": re.compile(rf"00{_IDS}|(?!00|ff)[0-9a-f]{{2}}{_IDS}(-[!-~]*)?"),
    "tracestate": re.compile(rf"{_STATE}(,[ \t]*+({_STATE})?){{0,31}}"),
    "baggage": re.compile(rf"{_ITEM}(,[ \t]*+{_ITEM})*", re.ASCII),
}


def trace_headers(meta: Mapping[str, Any]) -> dict[str, str]:
    """Return the well-formed parts of the client's trace context. The rest is ignored."""
    headers = {
        name: value
        for name, form in _FORMATS.items()
        if isinstance(value := meta.get(name), str)
        and len(value) <= LONGEST_VALUE
        and form.fullmatch(value)
    }
    if "traceparent" not in headers:
        headers.pop("tracestate", None)
    return headers


def active_tracer() -> "Tracer | None":
    """Return a tracer if the project has set OpenTelemetry up, without importing it to see."""
    # The attribute is missing too while another thread is still importing the module.
    find_provider = getattr(sys.modules.get("opentelemetry.trace"), "get_tracer_provider", None)
    return None if find_provider is None else _tracer_of(find_provider())


def trace_only_context() -> Context:
    """Return context variables for another thread, of which only the current trace is set."""
    variables = Context()
    if active_tracer() is not None:
        from opentelemetry import context

        variables.run(context.attach, context.get_current())
    return variables


@contextmanager
def server_span(
    tracer: "Tracer", name: str, attributes: Mapping[str, str], meta: Mapping[str, Any]
) -> Iterator["Span"]:
    """Run under the client's span, with a link to the transport's, as the conventions ask."""
    from opentelemetry import context, propagate, trace

    ambient = trace.get_current_span().get_span_context()
    parent = propagate.extract(trace_headers(meta), context.get_current())
    moved = trace.get_current_span(parent).get_span_context() != ambient
    token = context.attach(parent)
    try:
        with tracer.start_as_current_span(
            name,
            kind=trace.SpanKind.SERVER,
            attributes=attributes,
            links=[trace.Link(ambient)] if moved and ambient.is_valid else (),
            record_exception=False,
            set_status_on_exception=False,
        ) as span:
            yield span
    finally:
        context.detach(token)


def mark_failed(span: "Span", code: int | None, message: str | None = None) -> None:
    """Record a JSON-RPC error or, with no code, a result that has ``isError``."""
    from opentelemetry.trace import StatusCode

    if code is not None:
        span.set_attribute("rpc.response.status_code", str(code))
    if code not in _CALLERS_MISTAKES:
        span.set_status(StatusCode.ERROR, message)
        span.set_attribute("error.type", "tool_error" if code is None else str(code))


@lru_cache(maxsize=1)
def _tracer_of(provider: "TracerProvider") -> "Tracer | None":
    from opentelemetry.trace import NoOpTracerProvider, ProxyTracerProvider

    unset = isinstance(provider, NoOpTracerProvider | ProxyTracerProvider)
    return None if unset else provider.get_tracer("django_mcp")
