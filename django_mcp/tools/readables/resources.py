"""A GET route as a resource, or as a template of resources."""

from functools import cached_property, partial

from rest_framework.renderers import BrowsableAPIRenderer

from django_mcp.dispatch.response import InnerResponse, bare_type
from django_mcp.exceptions import ArgumentError, quoted
from django_mcp.marks import ResourceMark, RouteMark
from django_mcp.protocol.codec import JSONObject
from django_mcp.protocol.errors import INVALID_PARAMS, LEGACY_RESOURCE_NOT_FOUND, ProtocolError
from django_mcp.routes.route import Route
from django_mcp.schema.describer import Describer
from django_mcp.schema.records import Parameter
from django_mcp.tools.arguments.requests import Planner
from django_mcp.tools.calls.call import Call
from django_mcp.tools.calls.exchange import Exchange, Job
from django_mcp.tools.calls.inquiry import InputRequired
from django_mcp.tools.readables.admission import spare_throttles
from django_mcp.tools.readables.reading import Readable, refusals_as_errors, require_success
from django_mcp.tools.readables.resource_contents import contents_of
from django_mcp.uri_templates import LONGEST_URI, URITemplate


def resource_not_found(exchange: Exchange, uri: str) -> ProtocolError:
    code = INVALID_PARAMS if exchange.message.modern else LEGACY_RESOURCE_NOT_FOUND
    return ProtocolError(code, f"There is no resource {quoted(uri)}.", {"uri": uri[:LONGEST_URI]})


def groups_by_variable(route: Route) -> dict[str, str]:
    """Map what a template may call each path parameter (``id`` or ``pk``) to its group."""
    return {name: group for group, alias in route.parameters.items() for name in (group, alias)}


class Resource(Readable):
    kind = "resource"
    mark: ResourceMark

    def __init__(self, name: str, route: Route, mark: ResourceMark, describer: Describer) -> None:
        super().__init__(name, route, describer, Planner(route, _type_to_ask_for(route, mark)))
        self.mark = mark
        self.template = URITemplate(mark.uri)

    @cached_property
    def parameters(self) -> dict[str, Parameter | None]:
        groups = groups_by_variable(self.route)
        known = {p.name: p for p in self._describer.operation(self.route, RouteMark()).parameters}
        return {name: known.get(groups.get(name, name)) for name in self.template.variables}

    def prepare(self, exchange: Exchange, uri: str, variables: dict[str, str]) -> Job:
        return self._job(partial(self._read, exchange, uri, variables))

    def check(
        self, exchange: Exchange, uri: str, variables: dict[str, str], *, counted: bool
    ) -> None:
        """Raise unless the caller can read it, and can without being asked anything."""
        if self.writes:
            raise ProtocolError(INVALID_PARAMS, "Reading this resource changes things.")
        try:
            self._fetch(exchange, uri, variables, counted=counted)
        except InputRequired:
            raise ProtocolError(INVALID_PARAMS, "This resource needs an answer first.") from None

    def _own_fields(self) -> JSONObject:
        annotations = {"audience": self.mark.audience, "priority": self.mark.priority}
        return {
            "uriTemplate" if self.template.variables else "uri": self.mark.uri,
            "mimeType": self.mark.mime_type,
            "annotations": {key: value for key, value in annotations.items() if value is not None},
        }

    def _read(self, exchange: Exchange, uri: str, variables: dict[str, str]) -> JSONObject:
        response = self._fetch(exchange, uri, variables)
        return {"contents": contents_of(response, uri, self.mark.mime_type)}

    def _fetch(
        self, exchange: Exchange, uri: str, variables: dict[str, str], *, counted: bool = True
    ) -> InnerResponse:
        groups = groups_by_variable(self.route)
        path = {groups[name]: value for name, value in variables.items() if name in groups}
        query = [(name, value) for name, value in variables.items() if name not in groups]
        with refusals_as_errors():
            try:
                with Call(exchange, "resource", self.name, variables, uri=uri) as call:
                    plan = self.planner.plan(exchange.caller, path, query)
                    if not counted:
                        spare_throttles(self.route, plan)
                    response = self._send(call, plan)
            except ArgumentError:
                raise resource_not_found(exchange, uri) from None
        if response.status in (404, 410):
            raise resource_not_found(exchange, uri)
        require_success(response, uri)
        return response


def _type_to_ask_for(route: Route, mark: ResourceMark) -> str | None:
    wanted = bare_type(mark.mime_type or "")
    renderers = route.setting("renderer_classes")
    chosen = next((kind for kind in renderers if getattr(kind, "media_type", "") == wanted), None)
    # A resource in HTML is the view's own, never the browsable API's page about it.
    return None if chosen is None or issubclass(chosen, BrowsableAPIRenderer) else wanted
