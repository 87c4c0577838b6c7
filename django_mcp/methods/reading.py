"""The methods of resources, prompts and completion."""

from collections.abc import Iterable
from functools import partial

from django_mcp.catalog.access import Access
from django_mcp.catalog.catalog import Catalog
from django_mcp.exceptions import quoted, suggestion
from django_mcp.methods.hints import cacheable, listing
from django_mcp.protocol import params, revisions
from django_mcp.protocol.codec import JSONObject
from django_mcp.protocol.errors import INVALID_PARAMS, ProtocolError
from django_mcp.tools.calls.exchange import Exchange, Job
from django_mcp.tools.readables.completion import complete
from django_mcp.tools.readables.prompts import Prompt
from django_mcp.tools.readables.reading import Readable
from django_mcp.tools.readables.resources import Resource, resource_not_found


class Lists:
    """Each leaves out what its caller is certain to be refused."""

    def __init__(self, catalog: Catalog) -> None:
        resources = catalog.resources.values()
        self._fixed = [entry for entry in resources if not entry.template.variables]
        self._templates = [entry for entry in resources if entry.template.variables]
        self._prompts = list(catalog.prompts.values())
        routes = [entry.route for entry in (*resources, *self._prompts)]
        self._access = Access(routes, catalog.options)

    def resources(self, exchange: Exchange) -> Job:
        return listing(exchange, partial(self._list, "resources", self._fixed, exchange))

    def templates(self, exchange: Exchange) -> Job:
        return listing(
            exchange, partial(self._list, "resourceTemplates", self._templates, exchange)
        )

    def prompts(self, exchange: Exchange) -> Job:
        return listing(exchange, partial(self._list, "prompts", self._prompts, exchange))

    def _list(self, key: str, entries: Iterable[Readable], exchange: Exchange) -> JSONObject:
        refused = self._access.refused(exchange.caller)
        shown = (entry.definition for entry in entries if entry.route not in refused)
        return {key: [revisions.fit(each, exchange.message.revision) for each in shown if each]}


def read_resource(catalog: Catalog, exchange: Exchange) -> Job:
    uri = exchange.message.read(params.Addressed).uri
    resource, variables = find_resource(catalog, exchange, uri)
    return cacheable(exchange, resource.prepare(exchange, uri, variables), 0)


def get_prompt(catalog: Catalog, exchange: Exchange) -> Job:
    asked = exchange.message.read(params.Named)
    return _find_prompt(catalog, asked.name).prepare(exchange, asked.arguments or {})


def suggest(catalog: Catalog, exchange: Exchange) -> Job:
    asked = exchange.message.read(params.Completion)
    subject: Readable
    if isinstance(asked.ref, params.PromptReference):
        subject = _find_prompt(catalog, asked.ref.name)
    elif asked.ref.uri in catalog.resources:
        subject = catalog.resources[asked.ref.uri]
    else:
        raise ProtocolError(INVALID_PARAMS, f"Unknown template {quoted(asked.ref.uri)}.")
    return Job(partial(complete, exchange, subject, asked))


def find_resource(
    catalog: Catalog, exchange: Exchange, uri: str
) -> tuple[Resource, dict[str, str]]:
    found = catalog.find_resource(uri)
    if found is None:
        raise resource_not_found(exchange, uri)
    return found


def _find_prompt(catalog: Catalog, name: str) -> Prompt:
    if name not in catalog.prompts:
        problem = f"Unknown prompt {quoted(name)}. {suggestion(name, catalog.prompts)}"
        raise ProtocolError(INVALID_PARAMS, problem.strip())
    return catalog.prompts[name]
