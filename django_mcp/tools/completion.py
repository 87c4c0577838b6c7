"""Suggesting values for a prompt's argument or a template's variable."""

from collections.abc import Iterable
from functools import partial
from itertools import islice
from typing import Any

import msgspec
from django.http import HttpResponseBase, JsonResponse

from django_mcp.context import Kind
from django_mcp.dispatch.request import InnerRequest
from django_mcp.protocol import params
from django_mcp.protocol.codec import JSONObject
from django_mcp.routes.route import Route
from django_mcp.schema.records import Schema
from django_mcp.schema.simplify import variants
from django_mcp.tools.calls import Call
from django_mcp.tools.exchange import Exchange
from django_mcp.tools.parameters import as_text
from django_mcp.tools.prompts import Prompt
from django_mcp.tools.reading import refusals_as_errors, require_success
from django_mcp.tools.resources import Resource, groups_by_variable

MOST_VALUES = 100


def complete(
    exchange: Exchange, subject: Prompt | Resource, asked: params.Completion
) -> JSONObject:
    name, typed = asked.argument.name, asked.argument.value
    source = subject.mark.complete.get(name)
    if callable(source):
        values = _ask_view(exchange, subject, asked, source)
    else:
        if source is None:
            parameter = subject.parameters.get(name)
            source = _choices(parameter.schema) if parameter else []
        values = [
            text for text in map(as_text, source) if text.casefold().startswith(typed.casefold())
        ]
    return {"completion": {"values": values[:MOST_VALUES], "hasMore": len(values) > MOST_VALUES}}


def _choices(schema: Schema) -> Iterable[Any]:
    for variant in variants(schema):
        if "items" in variant:
            yield from _choices(variant["items"])
        implied = [True, False] if variant.get("type") == "boolean" else []
        yield from (choice for choice in variant.get("enum", implied) if choice != "")


def _ask_view(
    exchange: Exchange, subject: Prompt | Resource, asked: params.Completion, source: Any
) -> list[str]:
    """Call a function that may read data only for a caller whom the view lets in."""
    others = asked.context.arguments if asked.context else {}
    groups = groups_by_variable(subject.route)
    known = {
        groups[name]: value
        for name, value in others.items()
        if name in groups and value and name != asked.argument.name
    }
    kind: Kind = "prompt" if isinstance(subject, Prompt) else "resource"
    with refusals_as_errors():
        plan = subject.planner.plan(exchange.caller, known, loosely=True)
        plan.gate = partial(_suggest, subject.route, source, asked.argument.value)
        response = Call(exchange, kind, subject.name, others).send(plan)
    require_success(response)
    return msgspec.json.decode(response.body, type=list[str])


def _suggest(route: Route, source: Any, typed: str, request: InnerRequest) -> HttpResponseBase:
    view = route.make_view(request)
    try:
        view.initial(view.request, *view.args, **view.kwargs)
        values = [str(value) for value in islice(source(view.request, typed), MOST_VALUES + 1)]
    except Exception as error:
        refusal: HttpResponseBase = view.finalize_response(
            view.request, view.handle_exception(error)
        )
        return refusal
    # Under the view's own URL, so it must not be cached as the view's answer.
    return JsonResponse(values, safe=False, headers={"Cache-Control": "no-store"})
