"""Checking a body against the caller's own serializer, just before the view would run.

A schema is generated once, for an anonymous request, while a serializer may depend on the user or
the row. Only the inner request can tell, so what the schema leaves in doubt is settled there.
"""

from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import Http404
from rest_framework.exceptions import NotFound
from rest_framework.generics import GenericAPIView

from django_mcp.dispatch.request import InnerRequest, Refused
from django_mcp.exceptions import ArgumentError, quoted
from django_mcp.routes.route import Route
from django_mcp.schema.records import Body
from django_mcp.tools import clues
from django_mcp.tools.bound import Bound
from django_mcp.tools.forms import Pairs, form_pairs
from django_mcp.tools.strangers import refuse_strangers


def check_body(
    route: Route, body: Body, bound: Bound, form: Pairs | None, request: InnerRequest
) -> None:
    try:
        view = _admitted_view(route, request)
        data = view.request.data
        serializers = _serializers_of(view, route, body)
    except RequestDataTooBig:
        # Django's own answer to this names no cause.
        most = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        message = f"This API takes a body of at most {most} bytes, apart from files."
        raise Refused(ArgumentError(message)) from None
    except Exception:
        # The view is about to meet the same refusal or failure, and will answer as over HTTP.
        return
    try:
        refuse_strangers(route, bound.strangers, bound.home, serializers, data)
        if form is not None and serializers:
            _require_same_form(form, form_pairs(bound.body, serializers[0], route))
    except ArgumentError as error:
        raise Refused(error) from None


def _require_same_form(sent: Pairs, needed: Pairs) -> None:
    present = set(sent)
    for key, value in needed:
        if (key, value) not in present:
            raise ArgumentError(
                f"This request is sent as a form, which would set {quoted(key)} wrongly. "
                "Give it a value, or if you did, set it in a call without a file."
            )


def _admitted_view(route: Route, request: InnerRequest) -> Any:
    """Set a view up as its ``initial`` would, but spend none of the caller's throttle."""
    view = route.make_view(request.duplicate())
    negotiated = view.perform_content_negotiation(view.request)
    view.request.accepted_renderer, view.request.accepted_media_type = negotiated
    version = view.determine_version(view.request, *view.args, **view.kwargs)
    view.request.version, view.request.versioning_scheme = version
    view.check_permissions(view.request)
    return view


def _serializers_of(view: Any, route: Route, body: Body) -> list[Any]:
    """Return the serializers that may read this caller's body, the likeliest first."""
    found = []
    declared, data = body.serializer, view.request.data
    if _has_serializer(view) and (declared is None or clues.asks_for_its_serializer(route)):
        found.append(view.get_serializer(_row(view), data=data, partial=route.method == "PATCH"))
    if declared is not None and not any(type(own) is type(declared) for own in found):
        context = {"request": view.request, "view": view, "format": None}
        found.append(type(declared)(*declared._args, **{**declared._kwargs, "context": context}))
    for serializer in found:
        # Fields are built on first use, which runs the project's code.
        getattr(getattr(serializer, "child", serializer), "fields", None)
    return found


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
