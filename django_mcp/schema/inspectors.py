"""A route's own AutoSchema, adapted to describe only what a tool needs.

The project's class is wrapped, never replaced, so its customisations and every
``@extend_schema`` still count. drf-spectacular's global settings are never patched.
"""

import re
from functools import lru_cache
from typing import Any

from drf_spectacular.drainage import warn
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import get_doc, normalize_result_object
from drf_spectacular.settings import spectacular_settings
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers

from django_mcp.marks import RouteMark
from django_mcp.routes.handlers import listing_code, uses
from django_mcp.routes.route import Route
from django_mcp.schema.annotations import class_of, decides_exclusion, made_by_extend_schema
from django_mcp.schema.filters import backend_parameters
from django_mcp.schema.records import Declarations, Schema
from django_mcp.schema.reuse import map_once

# These are mixed into an AutoSchema subclass that is known only at run time.
_Base: Any = object
# A serializer may make a new class for each level of itself, without end.
_MOST_NAMESAKES = 20


class _NotDeclared(Exception):
    """The operation would have to be generated."""


class _Stock(AutoSchema):
    """Sits under the project's class, in the place of drf-spectacular's own."""

    _last_request: tuple[Any, Any, bool] | None = None

    def _get_filter_parameters(self) -> list[Schema]:
        backends = self.get_filter_backends()
        return [entry for backend in backends for entry in backend_parameters(self, backend())]

    def _get_request_for_media_type(self, serializer: Any, direction: Any = "request") -> Any:
        # Asked again for each parser, though the parser has no say in it.
        if self._last_request is None or self._last_request[0] is not serializer:
            describe: Any = super()._get_request_for_media_type
            self._last_request = serializer, *describe(serializer, direction)
        _, schema, required = self._last_request
        return normalize_result_object(schema), required


class _Beneath(_Base):  # type: ignore[misc]
    """Sits under every ``@extend_schema``: whatever reaches it was inferred, not declared."""

    declared_only = False
    body_is_inferred = False

    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        if self.declared_only:
            raise _NotDeclared
        return super().get_operation(*args, **kwargs)

    def get_operation_id(self) -> Any:
        return None if self.declared_only else super().get_operation_id()

    def get_request_serializer(self) -> Any:
        self.body_is_inferred = True
        return super().get_request_serializer()

    def get_filter_backends(self) -> Any:
        # drf-spectacular gives a custom action no filters, even one that applies them.
        if _lists_with(self.route, "filter_queryset") and not self.route.setting("detail"):
            return getattr(self.view, "filter_backends", [])
        return super().get_filter_backends()


class Inspector(_Base):  # type: ignore[misc]
    """Sits above the project's class."""

    route: Route
    mark: RouteMark
    method: str
    #: For each name, the serializer classes that have it, with the name that each is given.
    namesakes: dict[str, dict[type, str]]
    wants_responses = False
    request_serializer: Any = None
    _description: Any = None
    _is_list: bool | None = None

    def written_operation(self) -> Schema:
        """Return what ``extend_schema(operation=...)`` gave, if anything. Generate nothing."""
        self.declared_only = True
        try:
            return (
                self.get_operation(
                    self.path, self.path_regex, self.path_prefix, self.method, self.registry
                )
                or {}
            )
        except _NotDeclared:
            return {}
        finally:
            self.declared_only = False

    def answers_with_list(self) -> bool:
        return self._is_list_view() or _lists_with(self.route, "paginate_queryset")

    def get_description(self) -> Any:
        # Asked for twice, and finding a docstring is slow.
        if self._description is None:
            self._description = super().get_description()
        return self._description

    def _is_list_view(self, serializer: Any = None) -> Any:
        if serializer is not None:
            return super()._is_list_view(serializer)
        # Asked for five times, and it makes a serializer each time.
        if self._is_list is None:
            self._is_list = super()._is_list_view()
        return self._is_list

    def get_auth(self) -> list[Any]:
        return []

    def get_callbacks(self) -> list[Any]:
        return []

    def get_request_serializer(self) -> Any:
        if self.method == "POST" != self.route.method:
            return self.request_serializer
        self.request_serializer = (
            super().get_request_serializer() if self.mark.body is None else self.mark.body
        )
        return None if isinstance(self.mark.body, dict) else self.request_serializer

    def get_response_serializers(self) -> Any:
        if self.wants_responses and self.mark.output is not True:
            return self.mark.output
        return super().get_response_serializers()

    def get_override_parameters(self) -> Any:
        declared = super().get_override_parameters()
        if self.mark.query is None:
            return declared
        kept = [p for p in declared if getattr(p, "location", "query") != OpenApiParameter.QUERY]
        return kept if isinstance(self.mark.query, dict) else [*kept, self.mark.query]

    def _get_filter_parameters(self) -> Any:
        return super()._get_filter_parameters() if self.mark.query is None else []

    def _get_pagination_parameters(self) -> Any:
        parameters = super()._get_pagination_parameters()
        if parameters or not _lists_with(self.route, "paginate_queryset"):
            return parameters
        paginator = self._get_paginator()
        return paginator.get_schema_operation_parameters(self.view) if paginator else []

    def _get_examples(self, *args: Any, **kwargs: Any) -> None:
        return None

    def _get_response_bodies(self, *args: Any, **kwargs: Any) -> Any:
        return super()._get_response_bodies(*args, **kwargs) if self.wants_responses else {}

    def _get_request_body(self, *args: Any, **kwargs: Any) -> Any:
        body = super()._get_request_body(*args, **kwargs)
        if body or self.method != "DELETE":
            return body
        if self.get_request_serializer() is None or self.body_is_inferred:
            return None
        # drf-spectacular drops even the declared body of a DELETE.
        self.method = "POST"
        try:
            return super()._get_request_body(*args, **kwargs)
        finally:
            self.method = "DELETE"

    def _get_serializer_name(self, serializer: Any, *args: Any, **kwargs: Any) -> str:
        # drf-spectacular would describe two classes of one name as whichever came first.
        name: str = super()._get_serializer_name(serializer, *args, **kwargs)
        classes = self.namesakes.setdefault(name, {})
        if len(classes) < _MOST_NAMESAKES:
            classes.setdefault(class_of(serializer), f"{name}_{len(classes)}" if classes else name)
        return classes.get(class_of(serializer), name)

    def _map_basic_serializer(self, serializer: Any, direction: str) -> Any:
        schema = map_once(self, serializer, direction, super()._map_basic_serializer)
        # A base class's docstring is about that class, and would be repeated in every tool.
        cls = class_of(serializer)
        if not cls.__doc__ and "description" in schema and schema["description"] == get_doc(cls):
            del schema["description"]
        return schema

    def _get_serializer_field_meta(self, *args: Any, **kwargs: Any) -> Any:
        meta = super()._get_serializer_field_meta(*args, **kwargs)
        # For OpenAPI 3.1, drf-spectacular fails on a nullable schema that has no single type.
        if not spectacular_settings.OAS_VERSION.startswith("3.0") and meta.pop("nullable", False):
            meta["x-nullable"] = True
        return meta

    def _map_serializer_field(self, field: Any, direction: str, *args: Any, **kwargs: Any) -> Any:
        try:
            schema = super()._map_serializer_field(field, direction, *args, **kwargs)
        except Exception as error:
            # The serializer will judge its value, so one field need not cost the whole tool.
            warn(f"the field {field.field_name!r} is left untyped: it raised {error!r}.")
            return self._get_serializer_field_meta(field, direction)
        # Unless components are split, an upload looks just like a URL.
        if schema and direction == "request" and is_upload(field):
            kept = {key: schema[key] for key in ("description", "readOnly") if key in schema}
            return {"type": "string", "format": "binary", "nullable": field.allow_null, **kept}
        return schema

    def _insert_field_validators(self, field: Any, schema: Any) -> None:
        super()._insert_field_validators(field, schema)
        if any(map(_differs_from_its_pattern, field.validators)):
            for variant in schema.get("oneOf", [schema]):
                variant.pop("pattern", None)
        # DRF runs no validator on a blank value.
        if getattr(field, "allow_blank", False) and "oneOf" not in schema:
            limits = {key: schema.pop(key) for key in ("minLength", "pattern") if key in schema}
            if limits:
                schema["oneOf"] = [{"type": "string", **limits}, {"type": "string", "maxLength": 0}]


def _lists_with(route: Route, method_name: str) -> bool:
    return uses(listing_code(route), method_name)


def is_upload(field: Any) -> bool:
    # The Base64 fields of drf-extra-fields and its like are FileFields that take a string.
    return isinstance(field, serializers.FileField) and not any(
        "Base64" in cls.__name__ for cls in type(field).__mro__
    )


def _differs_from_its_pattern(validator: Any) -> bool:
    flags = getattr(getattr(validator, "regex", None), "flags", 0)
    return bool(getattr(validator, "inverse_match", False) or flags & (re.IGNORECASE | re.VERBOSE))


@lru_cache(maxsize=128)
def _adapt(schema_class: type) -> type:
    lineage = schema_class.__mro__
    declared = [index for index, cls in enumerate(lineage) if made_by_extend_schema(cls)]
    base = lineage[declared[-1] + 1] if declared else schema_class
    # With another DEFAULT_SCHEMA_CLASS, drf-spectacular's slides in just above it.
    bases: tuple[type, ...] = (base, _Stock) if issubclass(base, AutoSchema) else (_Stock, base)
    if issubclass(AutoSchema, base) or base is type(None):
        bases = (_Stock,)
    beneath = type("Beneath", (_Beneath, *bases), {})
    return type("Inspector", (Inspector, *([schema_class] if declared else []), beneath), {})


def make_inspector(route: Route, mark: RouteMark, path_prefix: str) -> tuple[Any, Any]:
    """Return an inspector for a route, and the private generator that holds its components."""
    inspector, generator = _bare_inspector(route, mark, path_prefix)
    _add_request(inspector)
    return inspector, generator


def read_declarations(route: Route) -> Declarations:
    inspector, _ = _bare_inspector(route, RouteMark(), "^/")
    # This runs at start-up, and only a project's own code can need the costly request.
    if any(map(decides_exclusion, type(inspector).__mro__)):
        _add_request(inspector)
    if inspector.is_excluded():
        return Declarations(excluded=True)
    written = inspector.written_operation()
    inspector.declared_only = True
    return Declarations(operation_id=written.get("operationId") or inspector.get_operation_id())


def _bare_inspector(route: Route, mark: RouteMark, path_prefix: str) -> tuple[Any, Any]:
    generator = spectacular_settings.DEFAULT_GENERATOR_CLASS(api_version=route.versioning.version)
    view = generator.create_view(route.callback, route.method)
    view.kwargs.update(route.kwargs, **route.versioning.path)
    view.determine_version = lambda *args, **kwargs: (route.versioning.version, None)
    original = view.schema
    inspector: Any = object.__new__(_adapt(class_of(original)))
    # A view's schema may be one instance that all its routes share, so only its state is taken.
    vars(inspector).update(
        vars(original() if isinstance(original, type) else original or AutoSchema())
    )
    path = route.template.display(route.versioning.path)
    vars(inspector).update(
        route=route,
        mark=mark,
        namesakes={},
        method=route.method,
        path=generator.coerce_path(path, route.method, view),
        path_regex=route.template.source,
        path_prefix=path_prefix,
        registry=generator.registry,
    )
    inspector.view = view
    return inspector, generator


def _add_request(inspector: Any) -> None:
    view, versioning = inspector.view, inspector.route.versioning
    view.request = spectacular_settings.GET_MOCK_REQUEST(
        inspector.method, inspector.path, view, None
    )
    if view.request is None:
        return
    view.request.version = versioning.version
    if view.versioning_class is not None:
        renderer, media_type = view.perform_content_negotiation(view.request, force=True)
        view.request.accepted_renderer = renderer
        view.request.accepted_media_type = media_type + versioning.accept
