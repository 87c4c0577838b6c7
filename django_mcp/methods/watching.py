"""One report and one span for each call, whether or not it gets as far as a view."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from time import perf_counter
from typing import Any, NamedTuple, NoReturn

from django_mcp import tracing
from django_mcp.catalog import names, standins
from django_mcp.catalog.catalog import Catalog
from django_mcp.context import Kind
from django_mcp.protocol import errors
from django_mcp.protocol.codec import JSONObject
from django_mcp.protocol.errors import ProtocolError
from django_mcp.tools.calls import audit
from django_mcp.tools.calls.call import Call
from django_mcp.tools.calls.exchange import Exchange, Job
from django_mcp.tools.calls.extensions import extensions
from django_mcp.tools.calls.inquiry import InputRequired
from django_mcp.tools.results.received import ToolResult
from django_mcp.uri_templates import LONGEST_URI

_KINDS: dict[str, Kind] = {
    "tools/call": "tool",
    "resources/read": "resource",
    "prompts/get": "prompt",
}
_STAND_INS = standins.Names()
_STATUSES = {errors.INTERNAL_ERROR: 500, errors.MISSING_CAPABILITY: 403}


class _Subject(NamedTuple):
    """What a message asks for, however badly it asks."""

    name: str
    arguments: dict[str, Any]
    exists: bool
    uri: str | None = None


def watched(catalog: Catalog, exchange: Exchange, method: Callable[[Exchange], Job]) -> Job:
    """Prepare a job with ``method``. If it is a call and anyone is watching, let them see it."""
    kind = _KINDS.get(exchange.message.method)
    if kind is None or not (audit.is_audited() or tracing.active_tracer()):
        return method(exchange)
    subject = _subject_of(catalog, kind, exchange.message.params)
    # It stands for the call until the one that a view sees, if any, takes its place.
    exchange.call = Call(exchange, kind, subject.name, subject.arguments, uri=subject.uri)
    try:
        job = method(exchange)
    except Exception as error:
        job = Job(partial(_raise, error))
    return job.with_run(partial(_run, job.run, exchange, kind, subject))


def _run(
    run: Callable[[], JSONObject], exchange: Exchange, kind: Kind, subject: _Subject
) -> JSONObject:
    status = 500
    outcome: audit.Outcome = "error"
    failure: tuple[int | None, str | None] = errors.INTERNAL_ERROR, None
    with _span_of(exchange, kind, subject) as span:
        started = perf_counter()
        try:
            result = run()
            if result.get("isError"):
                status, failure = ToolResult.of(result).status, (None, None)
            else:
                status, outcome = 200, "ok"
            return result
        except InputRequired:
            status, outcome = InputRequired.status, "input_required"
            raise
        except ProtocolError as error:
            status, failure = _STATUSES.get(error.code, 400), (error.code, error.message)
            raise
        finally:
            if exchange.response is not None:
                status = exchange.response.status
            elif status == 400 and (subject.name or subject.uri) and not subject.exists:
                status = 404
            if span is not None and outcome == "error":
                tracing.mark_failed(span, *failure)
            audit.report(exchange, status, outcome, perf_counter() - started)


def _span_of(exchange: Exchange, kind: Kind, subject: _Subject) -> Any:
    tracer, message = tracing.active_tracer(), exchange.message
    if tracer is None:
        return nullcontext()
    attributes = {
        "mcp.method.name": message.method,
        "mcp.protocol.version": message.revision,
        "jsonrpc.request.id": str(message.id)[:LONGEST_URI],
    }
    if kind == "resource":
        attributes["mcp.resource.uri"] = (subject.uri or "")[:LONGEST_URI]
    else:
        attributes[f"gen_ai.{kind}.name"] = subject.name[:LONGEST_URI]
    if kind == "tool":
        attributes["gen_ai.operation.name"] = "execute_tool"
    # Backends index span names, so a URI or a name that the caller made up stays out.
    named = subject.exists and kind != "resource"
    name = f"{message.method} {subject.name}" if named else message.method
    return tracing.server_span(tracer, name, attributes, message.meta)


def _subject_of(catalog: Catalog, kind: Kind, params: JSONObject) -> _Subject:
    if kind == "resource":
        uri = _member(params, "uri", str)
        found = catalog.find_resource(uri)
        # The URI holds the arguments, and so it is never the name.
        if found is None:
            return _Subject("", {}, False, uri)
        return _Subject(found[0].name, found[1], True, uri)
    name, arguments = _member(params, "name", str), _member(params, "arguments", dict)
    if kind == "prompt":
        return _Subject(name, arguments, name in catalog.prompts)
    if name in catalog.tools:
        return _Subject(name, arguments, True)
    callers = [names.unused(own, catalog.tools) for own in (_STAND_INS.read, _STAND_INS.write)]
    if name in callers and (wanted := _member(arguments, "name", str)):
        return _Subject(wanted, _member(arguments, "arguments", dict), wanted in catalog.tools)
    extras = (tool.definition["name"] for each in extensions.values() for tool in each.tools)
    builtins = {names.unused(own, catalog.tools) for own in (*_STAND_INS, *extras)}
    return _Subject(name, arguments, name in builtins)


def _member(params: JSONObject, key: str, kind: type) -> Any:
    return params[key] if isinstance(params.get(key), kind) else kind()


def _raise(error: Exception) -> NoReturn:
    raise error
