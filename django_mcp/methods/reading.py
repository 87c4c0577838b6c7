"""The methods of resources, prompts and completion."""

from collections.abc import Iterable
from functools import partial

from django_mcp.catalog.catalog import Catalog
from django_mcp.exceptions import quoted, suggestion
from django_mcp.methods.hints import cacheable, listing
from django_mcp.protocol import params, revisions
from django_mcp.protocol.codec import JSONObject
from django_mcp.protocol.errors import INVALID_PARAMS, ProtocolError
from django_mcp.tools.completion import complete
from django_mcp.tools.exchange import Exchange, Job
from django_mcp.tools.prompts import Prompt
from django_mcp.tools.resources import Resource, resource_not_found


def list_resources(catalog: Catalog, exchange: Exchange) -> Job:
    fixed = [entry for entry in catalog.resources.values() if not entry.template.variables]
    return listing(exchange, lambda: {"resources": _definitions(fixed, exchange)})


def list_templates(catalog: Catalog, exchange: Exchange) -> Job:
    templates = [entry for entry in catalog.resources.values() if entry.template.variables]
    return listing(exchange, lambda: {"resourceTemplates": _definitions(templates, exchange)})


def read_resource(catalog: Catalog, exchange: Exchange) -> Job:
    uri = exchange.message.read(params.Addressed).uri
    resource, variables = find_resource(catalog, exchange, uri)
    return cacheable(exchange, resource.prepare(exchange, uri, variables), 0)


def list_prompts(catalog: Catalog, exchange: Exchange) -> Job:
    prompts = catalog.prompts.values()
    return listing(exchange, lambda: {"prompts": _definitions(prompts, exchange)})


def get_prompt(catalog: Catalog, exchange: Exchange) -> Job:
    asked = exchange.message.read(params.Named)
    return _find_prompt(catalog, asked.name).prepare(exchange, asked.arguments or {})


def suggest(catalog: Catalog, exchange: Exchange) -> Job:
    asked = exchange.message.read(params.Completion)
    subject: Prompt | Resource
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


def _definitions(entries: Iterable[Resource | Prompt], exchange: Exchange) -> list[JSONObject]:
    revision = exchange.message.revision
    return [revisions.fit(entry.definition, revision) for entry in entries if entry.definition]
