"""Reading an OpenAPI operation into our own records."""

from collections.abc import Iterator
from typing import Any

from rest_framework.settings import api_settings

from django_mcp.marks import RouteMark
from django_mcp.routes.handlers import special_values
from django_mcp.routes.route import Route
from django_mcp.schema import openapi
from django_mcp.schema.bodies import read_body
from django_mcp.schema.inspectors import make_inspector
from django_mcp.schema.queries import undeclared_parameters
from django_mcp.schema.records import Operation, Parameter, Schema
from django_mcp.schema.simplify import resolve, simplify, union

_SEPARATORS = {"form": ",", "spaceDelimited": " ", "pipeDelimited": "|"}


def generate_operation(inspector: Any, generator: Any) -> Operation:
    route, mark = inspector.route, inspector.mark
    operation, document = openapi.generate(inspector, generator)
    body = read_body(inspector, operation, document)
    declared = [resolve(entry, document) for entry in operation.get("parameters", ())]
    # A guess yields to every other use of its name, so that it moves no argument.
    taken = {*route.parameters.values(), *(entry["name"] for entry in declared)}
    taken.update(body.schema.get("properties", ()) if body else ())
    declared += openapi.as_json(undeclared_parameters(inspector, taken))
    written_query = openapi.as_json(mark.query) if isinstance(mark.query, dict) else None
    query = {p.name: p for p in _query(route, declared, document)}
    query.update((p.name, p) for p in _written_query(written_query))
    return Operation(
        parameters=(
            *_path(route, declared, document),
            *query.values(),
            *_headers(mark, declared, document),
        ),
        body=body,
        written_query=written_query,
        output=_output(route, mark, inspector.path_prefix) if mark.output else None,
        is_list=route.method == "GET" and inspector.answers_with_list(),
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
        schema = _schema_of(by_group.get(group, {}), document)
        if schema.get("type") == "integer" and (words := special_values(route, group)):
            schema = union([schema, {"type": "string", "enum": words}])
        required = route.template.parameters[group]
        yield Parameter(name=group, location="path", schema=schema, required=required)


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


def _output(route: Route, mark: RouteMark, path_prefix: str) -> Schema:
    # With components of its own: unless the project splits them, requests would share them.
    inspector, generator = make_inspector(route, mark, path_prefix)
    inspector.wants_responses = True
    operation, document = openapi.generate(inspector, generator)
    for status, response in sorted(operation.get("responses", {}).items()):
        for media_type, entry in resolve(response, document).get("content", {}).items():
            if status.startswith("2") and "json" in media_type:
                return simplify(entry.get("schema", {}), document, "writeOnly")
    return {"type": "object"}
