"""Checking a body against the caller's own serializer, just before the view would run.

A schema is generated once, for an anonymous request, while a serializer may depend on the user or
the row. Only the inner request can tell, so what the schema leaves in doubt is settled there.
"""

import copy
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied, RequestDataTooBig, SuspiciousOperation
from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.http import Http404
from django.http.multipartparser import MultiPartParserError
from rest_framework.exceptions import APIException, NotFound
from rest_framework.generics import GenericAPIView
from rest_framework.request import clone_request

from django_mcp.dispatch.request import InnerRequest, Refused
from django_mcp.exceptions import ArgumentError, quoted
from django_mcp.routes.route import Route
from django_mcp.schema.records import Body
from django_mcp.tools.arguments import clues
from django_mcp.tools.arguments.bound import Bound
from django_mcp.tools.arguments.coercion import Strangers
from django_mcp.tools.arguments.forms import Pairs, form_pairs
from django_mcp.tools.arguments.strangers import refuse_strangers, refuse_unwrapped_strangers

# What a view or Django answers with a status of its own.
_REFUSALS = APIException, Http404, PermissionDenied, SuspiciousOperation, MultiPartParserError


def check_body(
    route: Route, body: Body, bound: Bound, form: Pairs | None, request: InnerRequest
) -> None:
    with _undone():
        try:
            view = _admitted_view(route, request)
            data = view.request.data
            serializers = _serializers_of(view, route, body)
            if bound.strangers and route.plain_action in ("update", "put"):
                _forget_what_was_fetched(view, bound.strangers)
        except RequestDataTooBig:
            # Django's own answer to this names no cause.
            most = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
            message = f"This API takes a body of at most {most} bytes, apart from files."
            raise Refused(ArgumentError(message)) from None
        except _REFUSALS:
            # The view is about to meet the same refusal, and will answer as over HTTP.
            return
        except Exception:
            # The view itself may yet succeed, and ignore a key: so let the schema decide.
            data, serializers = bound.body, [] if body.serializer is None else [body.serializer]
        try:
            refuse_strangers(route, bound.strangers, bound.home, serializers, data)
            if body.enveloped:
                refuse_unwrapped_strangers(route, bound.body, serializers, data)
            if form is not None and serializers:
                _require_same_form(form, form_pairs(bound.body, serializers[0], route))
        except ArgumentError as error:
            raise Refused(error) from None


@contextmanager
def _undone() -> Iterator[None]:
    """Roll back what the project's code writes, such as a quota: the view will write it again."""
    with ExitStack() as transactions:
        for alias, database in connections.settings.items():
            is_main = alias == DEFAULT_DB_ALIAS and database["ENGINE"] != "django.db.backends.dummy"
            if is_main or database["ATOMIC_REQUESTS"]:
                transactions.enter_context(transaction.atomic(using=alias))
                transactions.callback(transaction.set_rollback, True, using=alias)
        yield


def _require_same_form(sent: Pairs, needed: Pairs) -> None:
    present = set(sent)
    for key, value in needed:
        if (key, value) not in present:
            raise ArgumentError(
                f"This request is sent as a form, which would set {quoted(key)} wrongly. "
                "Give it a value, or if you did, set it in a call without a file."
            )


def _admitted_view(route: Route, request: InnerRequest) -> Any:
    """Take a view as far as its handler, but spend none of the caller's throttle."""
    view = route.make_view(request.duplicate(), throttles=False)
    view.initial(view.request, *view.args, **view.kwargs)
    return view


def _serializers_of(view: Any, route: Route, body: Body) -> list[Any]:
    """Return the serializers that may read this caller's body, the likeliest first."""
    found = []
    declared, data = body.serializer, view.request.data
    if _has_serializer(view) and (declared is None or clues.asks_for_its_serializer(route)):
        found.append(view.get_serializer(_row(view), data=data, partial=route.method == "PATCH"))
    for each in () if declared is None else (declared, *body.alternatives):
        if not any(type(own) is type(each) for own in found):
            context = {"request": view.request, "view": view, "format": None}
            found.append(type(each)(*each._args, **{**each._kwargs, "context": context}))
    for serializer in found:
        # Fields are built on first use, which runs the project's code.
        getattr(getattr(serializer, "child", serializer), "fields", None)
    return found


def _forget_what_was_fetched(view: Any, strangers: Strangers) -> None:
    """Let an object be put back whole, though a read has another serializer or adds keys."""
    # A copy, since the serializers for the write still refer to the view.
    view = copy.copy(view)
    view.request, view.action = clone_request(view.request, "GET"), "retrieve"
    # The view may serve no GET at all.
    with suppress(Exception):
        shown = clues.keys_shown_by(view.get_serializer())
        for shape in [shape for shape in strangers if not shape.trail]:
            strangers[shape] = {key: None for key in strangers[shape] if key not in shown}


def _has_serializer(view: Any) -> bool:
    return isinstance(view, GenericAPIView) and (
        view.serializer_class is not None
        or type(view).get_serializer is not GenericAPIView.get_serializer
        or type(view).get_serializer_class is not GenericAPIView.get_serializer_class
    )


def _row(view: GenericAPIView[Any]) -> Any:
    # Only DRF's own get_object is known to write nothing.
    stock = type(view).get_object is GenericAPIView.get_object
    addressed = (view.lookup_url_kwarg or view.lookup_field) in view.kwargs
    # A missing row is judged like any other, so that the verdict does not tell which rows exist.
    with suppress(Http404, NotFound):
        if stock and addressed and view.request.method != "POST":
            return view.get_object()
    return None
