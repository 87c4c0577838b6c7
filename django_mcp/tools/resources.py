"""A GET route as a resource, or as a template of resources."""

from functools import cached_property, partial

from django_mcp import blocks
from django_mcp.exceptions import ArgumentError, quoted
from django_mcp.marks import ResourceMark, RouteMark
from django_mcp.protocol.codec import JSONObject
from django_mcp.protocol.errors import INVALID_PARAMS, LEGACY_RESOURCE_NOT_FOUND, ProtocolError
from django_mcp.routes.route import Route
from django_mcp.schema.describer import Describer
from django_mcp.schema.records import Parameter
from django_mcp.tools.calls import Call
from django_mcp.tools.content import text_of
from django_mcp.tools.descriptions import plain_text
from django_mcp.tools.exchange import Exchange, Job
from django_mcp.tools.reading import refusals_as_errors, require_success
from django_mcp.tools.requests import Planner
from django_mcp.uri_templates import LONGEST_URI, URITemplate


def resource_not_found(exchange: Exchange, uri: str) -> ProtocolError:
    code = INVALID_PARAMS if exchange.message.modern else LEGACY_RESOURCE_NOT_FOUND
    return ProtocolError(code, f"There is no resource {quoted(uri)}.", {"uri": uri[:LONGEST_URI]})


def groups_by_variable(route: Route) -> dict[str, str]:
    """Map what a template may call each path parameter (``id`` or ``pk``) to its group."""
    return {name: group for group, alias in route.parameters.items() for name in (group, alias)}


class Resource:
    def __init__(self, name: str, route: Route, mark: ResourceMark, describer: Describer) -> None:
        self.name = name
        self.route = route
        self.mark = mark
        self.template = URITemplate(mark.uri)
        self.planner = Planner(route, mark.mime_type)
        self._describer = describer

    @cached_property
    def definition(self) -> JSONObject:
        mark = self.mark
        documentation = self._describer.documentation(self.route)
        described = "\n\n".join(filter(None, (documentation.summary, documentation.description)))
        annotations = {"audience": mark.audience, "priority": mark.priority}
        fields = {
            "uriTemplate" if self.template.variables else "uri": mark.uri,
            "name": self.name,
            "title": plain_text(mark.title),
            "description": plain_text(mark.description) or described or str(self.route),
            "mimeType": mark.mime_type,
            "annotations": {key: value for key, value in annotations.items() if value is not None},
        }
        return {key: value for key, value in fields.items() if value}

    @cached_property
    def parameters(self) -> dict[str, Parameter | None]:
        """What the schema knows of each variable. Only completion needs it."""
        groups = groups_by_variable(self.route)
        known = {p.name: p for p in self._describer.operation(self.route, RouteMark()).parameters}
        return {name: known.get(groups.get(name, name)) for name in self.template.variables}

    def prepare(self, exchange: Exchange, uri: str, variables: dict[str, str]) -> Job:
        return Job(partial(self._read, exchange, uri, variables), self.route)

    def _read(self, exchange: Exchange, uri: str, variables: dict[str, str]) -> JSONObject:
        groups = groups_by_variable(self.route)
        path = {groups[name]: value for name, value in variables.items() if name in groups}
        query = [(name, value) for name, value in variables.items() if name not in groups]
        with refusals_as_errors():
            try:
                with Call(exchange, "resource", self.name, variables, uri=uri) as call:
                    response = call.send(self.planner.plan(exchange.caller, path, query))
            except ArgumentError:
                raise resource_not_found(exchange, uri) from None
        if response.status in (404, 410):
            raise resource_not_found(exchange, uri)
        require_success(response, uri)
        text = text_of(response)
        media_type = self.mark.mime_type or response.media_type or "application/octet-stream"
        embedded = blocks.resource(uri, response.body if text is None else text, media_type)
        return {"contents": [embedded["resource"]]}
