"""Asking the caller's own serializer about body keys that the schema lacks.

A schema is generated once, for an anonymous request, while a serializer may depend on the user
or the row. So such a key is judged inside the inner request, just before the view would run.
"""

from typing import Any

from rest_framework.generics import GenericAPIView

from django_mcp.dispatch.request import InnerRequest, Refused
from django_mcp.exceptions import ArgumentError, quoted
from django_mcp.routes.route import Route
from django_mcp.schema.records import Body
from django_mcp.tools.binder import unknown_argument
from django_mcp.tools.layout import Group


def refuse_strangers(
    route: Route, body: Body, strangers: dict[str, Group], request: InnerRequest
) -> None:
    try:
        fields, parsed = _inspect(route, body, request)
    except Exception:
        # The view is about to meet the same refusal or failure, and will answer as over HTTP.
        return
    taken = {name for name, field in fields if not (field.read_only and route.method == "PATCH")}
    # A parser may rename keys, as the camel-case one does.
    renamed_and_taken = parsed <= taken | strangers.keys()
    for key, group in strangers.items():
        if key not in taken and (key in parsed or not renamed_and_taken):
            if key in body.read_only_fields or key in dict(fields):
                raise Refused(ArgumentError(f"{quoted(key)} is read-only, and cannot be changed."))
            raise Refused(unknown_argument(key, group))


def _inspect(
    route: Route, body: Body, request: InnerRequest
) -> tuple[list[tuple[str, Any]], set[str]]:
    """Return the fields of this caller's serializers, and the keys that the view would see."""
    view = route.make_view(request.duplicate())
    negotiated = view.perform_content_negotiation(view.request)
    view.request.accepted_renderer, view.request.accepted_media_type = negotiated
    version = view.determine_version(view.request, *view.args, **view.kwargs)
    view.request.version, view.request.versioning_scheme = version
    view.check_permissions(view.request)
    fields: list[tuple[str, Any]] = []
    if isinstance(view, GenericAPIView) and _has_serializer(view):
        partial = route.method == "PATCH"
        serializer = view.get_serializer(_row(view), data=view.request.data, partial=partial)
        fields += getattr(serializer, "fields", {}).items()
    if body.serializer is not None and not fields:
        context = {"request": view.request, "view": view, "format": None}
        fields += _fields_for(body.serializer, context).items()
    known = body.schema.get("properties", {}).keys() | body.read_only_fields
    return fields, {key for key in view.request.data if key not in known}


def _has_serializer(view: GenericAPIView[Any]) -> bool:
    return view.serializer_class is not None or any(
        getattr(type(view), name) is not getattr(GenericAPIView, name)
        for name in ("get_serializer", "get_serializer_class")
    )


def _row(view: GenericAPIView[Any]) -> Any:
    # Only DRF's own get_object is known to write nothing.
    stock = type(view).get_object is GenericAPIView.get_object
    addressed = (view.lookup_url_kwarg or view.lookup_field) in view.kwargs
    return view.get_object() if stock and addressed and view.request.method != "POST" else None


def _fields_for(declared: Any, context: dict[str, Any]) -> Any:
    return type(declared)(*declared._args, **{**declared._kwargs, "context": context}).fields
