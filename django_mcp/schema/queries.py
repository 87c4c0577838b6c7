"""The query parameters that a view reads by hand, which drf-spectacular cannot see."""

from collections.abc import Iterable, Iterator
from inspect import getattr_static
from typing import Any

from drf_spectacular.drainage import warn
from drf_spectacular.plumbing import build_serializer_context
from rest_framework.pagination import BasePagination
from rest_framework.serializers import Serializer

from django_mcp.routes.functions import QUERY, Function, definitions, projects_methods
from django_mcp.routes.handlers import listing_code, query_keys, uses
from django_mcp.schema.filters import filterset_parameters
from django_mcp.schema.records import Schema

_SHAPING_HOOKS = ("__init__", "get_fields", "to_representation")
_TEXT = {"type": "string"}


def undeclared_parameters(inspector: Any, taken: set[str]) -> list[Schema]:
    """List them as OpenAPI would have them, but for the names that are taken."""
    found: dict[str, Schema] = {}
    try:
        for entry in _guesses(inspector):
            found.setdefault(entry["name"], entry)
    except Exception as error:
        warn(f"the query that it reads by hand could not be described: {error!r}.")
    # These include the ones that a declaration excludes.
    declared = {getattr(entry, "name", None) for entry in inspector.get_override_parameters()}
    return [entry for name, entry in found.items() if name not in taken and name not in declared]


def _guesses(inspector: Any) -> Iterator[Schema]:
    """Yield the best known first."""
    code = [function for function in listing_code(inspector.route) if function.is_projects]
    if inspector.method != "GET":
        # A shared method may read a filter for the list alone, and a write must not ignore one.
        code = [function for function in code if function.name == inspector.route.function.__name__]
    for function in code:
        if uses([function], "paginate_queryset"):
            yield from _pages(inspector, function)
    if inspector.mark.query is not None:
        return
    for function in (f for f in code if uses([f], "query_params", "GET")):
        for reader in function.classes(given=QUERY + " "):
            if issubclass(reader, Serializer):
                yield from _fields(inspector, reader)
            elif hasattr(reader, "base_filters"):
                yield from filterset_parameters(inspector, reader)
    for name, is_list in query_keys([*code, *_collaborators(inspector)]):
        schema = {"type": "array", "items": _TEXT} if is_list else _TEXT
        yield {"in": "query", "name": name, "schema": schema}


def _pages(inspector: Any, function: Function) -> Iterator[Schema]:
    view = inspector.view
    made = _paginators(function.classes())
    if not made and not hasattr(view, "paginate_queryset"):
        # A helper may be handed the class by the view that holds it.
        made = _paginators(getattr_static(view, name) for name in dir(type(view)))
    for paginator in [view] if isinstance(view, BasePagination) else made:
        yield from paginator.get_schema_operation_parameters(view)


def _paginators(values: Iterable[Any]) -> list[BasePagination]:
    classes = (value for value in values if issubclass(type(value), type))
    return [cls() for cls in classes if issubclass(cls, BasePagination)]


def _fields(inspector: Any, serializer_class: type) -> Iterator[Schema]:
    serializer = serializer_class(context=build_serializer_context(inspector.view))
    mapped = inspector._map_serializer(serializer, "request")
    for name, schema in mapped.get("properties", {}).items():
        if not schema.get("readOnly"):
            # Never required: the view may use the serializer only now and then.
            yield {"in": "query", "name": name, "schema": schema}


def _collaborators(inspector: Any) -> Iterator[Function]:
    """Yield the hooks of the filter backends, and those in which a serializer shapes a read."""
    for backend in inspector.get_filter_backends():
        if isinstance(backend, type):
            yield from definitions(backend, "filter_queryset")[:1]
    serializer_class = inspector.route.setting("serializer_class")
    serializes = inspector.method == "GET" and uses(listing_code(inspector.route), "get_serializer")
    if serializes and isinstance(serializer_class, type):
        yield from (f for f in projects_methods(serializer_class) if f.name in _SHAPING_HOOKS)
