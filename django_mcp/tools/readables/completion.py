"""Suggesting values for a prompt's argument or a template's variable."""

from collections.abc import Iterable
from enum import Enum, EnumType
from functools import partial
from itertools import islice
from typing import Any, cast

from rest_framework.request import Request

from django_mcp.exceptions import ArgumentError, quoted
from django_mcp.protocol import params
from django_mcp.protocol.codec import JSONObject
from django_mcp.protocol.errors import INVALID_PARAMS, ProtocolError
from django_mcp.schema.records import Schema
from django_mcp.schema.simplify import variants
from django_mcp.tools.arguments.parameters import as_text
from django_mcp.tools.calls.call import Call
from django_mcp.tools.calls.exchange import Exchange
from django_mcp.tools.calls.inquiry import InputRequired
from django_mcp.tools.readables.admission import Admission
from django_mcp.tools.readables.reading import Readable, refusals_as_errors, require_success
from django_mcp.tools.readables.resources import groups_by_variable

MOST_VALUES = 100


def complete(exchange: Exchange, subject: Readable, asked: params.Completion) -> JSONObject:
    """Suggest nothing at all to a caller whom the view would not let in."""
    name, typed = asked.argument.name, asked.argument.value
    if name not in subject.parameters:
        raise ProtocolError(INVALID_PARAMS, f"{subject.name} has no argument {quoted(name)}.")
    source, parameter = subject.mark.complete.get(name), subject.parameters[name]
    if isinstance(source, EnumType):
        # Such as a model's TextChoices, which is callable but no function.
        source = [member.value for member in cast("type[Enum]", source)]
    choices = list(_choices(parameter.schema)) if source is None and parameter else []
    if source is None and not choices:
        return {"completion": {"values": [], "hasMore": False}}
    admission = Admission(
        subject.route,
        partial(_suggest, choices or source, typed),
        # Choices are part of the API's schema, and only a function costs anything to ask.
        decorators=not choices,
        throttles=callable(source),
        may_run_view=not (subject.writes or subject.confirms),
    )
    given = asked.context.arguments if asked.context else {}
    others = {k: v for k, v in given.items() if v and k != name and k in subject.parameters}
    values = _admit(exchange, subject, others, admission)
    return {"completion": {"values": values[:MOST_VALUES], "hasMore": len(values) > MOST_VALUES}}


def _admit(
    exchange: Exchange, subject: Readable, others: dict[str, str], admission: Admission
) -> list[str]:
    groups = groups_by_variable(subject.route)
    path = {groups[name]: value for name, value in others.items() if name in groups}
    query = [(name, value) for name, value in others.items() if name not in groups]
    try:
        plan = subject.planner.plan(exchange.caller, path, query, loosely=True)
    except ArgumentError:
        # No value could complete a path that the other arguments, perhaps half typed, do not fit.
        return []
    try:
        with refusals_as_errors(), Call(exchange, subject.kind, subject.name, others) as call:
            response = call.send(admission.guard(plan))
    except InputRequired:
        # Completion has no way to carry a question.
        return []
    if admission.values is None and response.status >= 400:
        require_success(response)
    return admission.values or []


def _suggest(source: Any, typed: str, request: Request) -> list[str]:
    if callable(source):
        return [str(value) for value in islice(source(request, typed), MOST_VALUES + 1)]
    texts = (as_text(value) if isinstance(value, bool) else str(value) for value in source)
    return [text for text in texts if text.casefold().startswith(typed.casefold())]


def _choices(schema: Schema) -> Iterable[Any]:
    for variant in variants(schema):
        if "items" in variant:
            yield from _choices(variant["items"])
        implied = [True, False] if variant.get("type") == "boolean" else []
        yield from (choice for choice in variant.get("enum", implied) if choice not in ("", None))
