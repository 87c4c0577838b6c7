"""Reading an OpenAPI operation into our own records."""

from collections.abc import Callable, Iterator
from typing import Any

from rest_framework.settings import api_settings

from django_mcp.marks import RouteMark
from django_mcp.routes.route import Route
from django_mcp.schema import openapi
from django_mcp.schema.inspectors import make_inspector, request_serializer_of
from django_mcp.schema.records import Body, Operation, Parameter, Schema
from django_mcp.schema.simplify import has_upload, resolve, simplify

_SEPARATORS = {"form": ",", "spaceDelimited": " ", "pipeDelimited": "|"}
_MODEL_ACTIONS = ("create", "update", "partial_update", "post", "put", "patch")
_UNDECLARED: Schema = {
    "description": "The request body. Its fields are not declared.",
    "anyOf": [{"type": "object"}, {"type": "array", "items": {}}],
}


def generate_operation(route: Route, mark: RouteMark, path_prefix: Callable[[], str]) -> Operation:
    openapi.take_warnings()
    inspector, generator = make_inspector(route, mark, path_prefix)
    operation, document = openapi.generate(inspector, generator)
    declared = [resolve(entry, document) for entry in operation.get("parameters", ())]
    written_query = openapi.as_json(mark.query) if isinstance(mark.query, dict) else None
    query = {p.name: p for p in _query(route, declared, document)}
    query.update((p.name, p) for p in _written_query(written_query))
    return Operation(
        parameters=(
            *_path(route, declared, document),
            *query.values(),
            *_headers(mark, declared, document),
        ),
        body=_body(route, mark, inspector, operation, document),
        written_query=written_query,
        output=_output(route, mark, path_prefix) if mark.output else None,
        is_list=route.method == "GET" and bool(inspector._is_list_view()),
        warnings=openapi.take_warnings(),
    )


def _schema_of(parameter: Schema, document: Schema) -> Schema:
    schema = simplify(parameter.get("schema") or {"type": "string"}, document, "readOnly")
    if described := parameter.get("description"):
        # Both may say something: the parameter what it does, its schema what the choices mean.
        labels = schema.get("description", "")
        schema["description"] = described if labels in described else f"{described}\n\n{labels}"
    return schema


def _path(route: Route, declared: list[Schema], document: Schema) -> Iterator[Parameter]:
    by_group = {entry[openapi.GROUP]: entry for entry in declared if openapi.GROUP in entry}
    for group in route.parameters:
        yield Parameter(
            name=group,
            location="path",
            schema=_schema_of(by_group.get(group, {}), document),
            required=route.template.parameters[group],
        )


def _query(route: Route, declared: list[Schema], document: Schema) -> Iterator[Parameter]:
    # We choose the renderer and the version.
    ours = {api_settings.URL_FORMAT_OVERRIDE, *route.versioning.query}
    for entry in declared:
        if entry["in"] == "query" and entry["name"] not in ours:
            style = entry.get("style", "form")
            yield Parameter(
                name=entry["name"],
                location="query",
                schema=_schema_of(entry, document),
                required=bool(entry.get("required")),
                separator=None if entry.get("explode", style == "form") else _SEPARATORS.get(style),
                deep_object=style == "deepObject",
            )


def _written_query(written: Schema | None) -> Iterator[Parameter]:
    schema = simplify(written or {}, written or {}, "readOnly")
    for name, member in schema.get("properties", {}).items():
        required = name in schema.get("required", ())
        yield Parameter(name=name, location="query", schema=member, required=required)


def _headers(mark: RouteMark, declared: list[Schema], document: Schema) -> Iterator[Parameter]:
    by_name = {entry["name"].lower(): entry for entry in declared if entry["in"] == "header"}
    for name in mark.headers or ():
        # Never required: the caller may be sending it already.
        schema = _schema_of(by_name.get(name.lower(), {}), document)
        yield Parameter(name=name, location="header", schema=schema, separator=",")


def _body(
    route: Route, mark: RouteMark, inspector: Any, operation: Schema, document: Schema
) -> Body | None:
    if route.method == "GET":
        return None
    parsers = tuple(parser.media_type for parser in inspector.view.get_parsers())
    if isinstance(mark.body, dict):
        written = openapi.as_json(mark.body)
        schema = simplify(written, written, "readOnly")
        return Body(schema=schema, media_types=parsers, required=True, written=written)
    content = resolve(operation.get("requestBody", {}), document).get("content")
    if not content:
        unknown = inspector.body_is_inferred and inspector.request_serializer is None
        takes_one = route.mentions("data") if route.method == "DELETE" else unknown
        return Body(schema=_UNDECLARED, media_types=parsers) if takes_one else None
    sources = [entry.get("schema", {}) for entry in content.values()]
    distinct = [source for index, source in enumerate(sources) if source not in sources[:index]]
    variants = [(simplify(source, document, "readOnly"), source) for source in distinct]
    schema, source = next((pair for pair in variants if has_upload(pair[0])), variants[0])
    optional = route.method == "PATCH" or _merely_inherits_body(route, inspector)
    if optional:
        schema.pop("required", None)
    fields = resolve(source, document).get("properties", {})
    return Body(
        schema=schema,
        media_types=tuple(content),
        required=not optional and (bool(schema.get("required")) or "properties" not in schema),
        read_only_fields=frozenset(name for name in fields if fields[name].get("readOnly")),
        serializer=request_serializer_of(inspector),
    )


def _merely_inherits_body(route: Route, inspector: Any) -> bool:
    """Whether a custom action shows its viewset's serializer only for want of its own."""
    return (
        inspector.body_is_inferred
        and route.action not in _MODEL_ACTIONS
        and type(inspector.request_serializer) is getattr(route.view_class, "serializer_class", 0)
        and not route.mentions("is_valid")
    )


def _output(route: Route, mark: RouteMark, path_prefix: Callable[[], str]) -> Schema:
    # With components of its own: unless the project splits them, requests would share them.
    inspector, generator = make_inspector(route, mark, path_prefix)
    inspector.wants_responses = True
    operation, document = openapi.generate(inspector, generator)
    for status, response in sorted(operation.get("responses", {}).items()):
        for media_type, entry in resolve(response, document).get("content", {}).items():
            if status.startswith("2") and "json" in media_type:
                return simplify(entry.get("schema", {}), document, "writeOnly")
    return {"type": "object"}
