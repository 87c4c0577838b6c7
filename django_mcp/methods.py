"""The method table: what each request asks for."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from django_mcp.catalog.catalog import Catalog
from django_mcp.catalog.toolbox import Toolbox
from django_mcp.exceptions import quoted
from django_mcp.protocol import params, revisions
from django_mcp.protocol.codec import JSONObject
from django_mcp.protocol.errors import (
    INVALID_PARAMS,
    METHOD_NOT_FOUND,
    UNSUPPORTED_VERSION,
    ProtocolError,
)
from django_mcp.tools.completion import complete
from django_mcp.tools.exchange import Exchange, Job
from django_mcp.tools.extensions import extensions
from django_mcp.tools.prompts import Prompt
from django_mcp.tools.resources import Resource, resource_not_found

Method = Callable[[Exchange], Job]

#: How long a client may keep a list. Lists change only with a deployment or a caller's rights.
LIST_TTL_MS = 60_000


class Methods:
    """Serves one catalog. A feature that it lacks has no methods and no capability."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.toolbox = Toolbox(catalog)
        options = catalog.options
        self.server_info = {"name": options.name, "version": options.version}
        self._instructions = {"instructions": options.instructions} if options.instructions else {}
        self._versions = [revisions.MODERN, *(revisions.LEGACY if options.legacy_clients else ())]
        self._capabilities: JSONObject = {"tools": {}}
        both: dict[str, Method] = {"tools/list": self._list_tools, "tools/call": self._call_tool}
        if catalog.resources:
            self._capabilities["resources"] = {}
            both["resources/list"] = partial(self._list_resources, "resources", "uri")
            both["resources/templates/list"] = partial(
                self._list_resources, "resourceTemplates", "uriTemplate"
            )
            both["resources/read"] = self._read_resource
        if catalog.prompts:
            self._capabilities["prompts"] = {}
            both |= {"prompts/list": self._list_prompts, "prompts/get": self._get_prompt}
        if catalog.prompts or any(entry.template.variables for entry in catalog.resources.values()):
            self._capabilities["completions"] = {}
            both["completion/complete"] = self._complete
        self._legacy = both | {"initialize": self._initialize, "ping": lambda exchange: Job(dict)}
        self._modern = both | {"server/discover": self._discover}
        for extension in extensions.values():
            self._modern |= extension.methods

    def prepare(self, exchange: Exchange) -> Job:
        message = exchange.message
        served = self._versions[:1] if message.modern else self._versions[1:]
        if message.revision not in served:
            requested = message.params.get("protocolVersion", message.revision)
            data = {"supported": self._versions, "requested": str(requested)[:80]}
            problem = f"Unsupported protocol version. Use one of {', '.join(self._versions)}."
            raise ProtocolError(UNSUPPORTED_VERSION, problem, data)
        method = (self._modern if message.modern else self._legacy).get(message.method)
        if method is None:
            raise ProtocolError(METHOD_NOT_FOUND, f"Method not found: {quoted(message.method)}.")
        return method(exchange)

    def _initialize(self, exchange: Exchange) -> Job:
        wanted = exchange.message.read(params.Initialize).protocol_version
        revision = wanted if wanted in revisions.LEGACY else revisions.LEGACY[0]
        result = {
            "protocolVersion": revision,
            "capabilities": revisions.fit(self._capabilities, revision),
            "serverInfo": self.server_info,
            **self._instructions,
        }
        return Job(lambda: result)

    def _discover(self, exchange: Exchange) -> Job:
        capabilities = dict(self._capabilities)
        if extensions:
            capabilities["extensions"] = {name: {} for name in extensions}
        result = {"supportedVersions": self._versions, "capabilities": capabilities}
        return _cacheable(exchange, Job(lambda: result | self._instructions), LIST_TTL_MS)

    def _list_tools(self, exchange: Exchange) -> Job:
        return _listing(exchange, partial(self.toolbox.listing, exchange))

    def _call_tool(self, exchange: Exchange) -> Job:
        asked = exchange.message.read(params.Named)
        job = self.toolbox.prepare(exchange, asked.name, asked.arguments or {})
        if exchange.message.modern:
            return job
        revision = exchange.message.revision
        return replace(job, run=lambda: revisions.fit_tool_result(job.run(), revision))

    def _list_resources(self, key: str, address: str, exchange: Exchange) -> Job:
        entries = [
            entry for entry in self.catalog.resources.values() if address in entry.definition
        ]
        return _listing(exchange, lambda: {key: _definitions(entries, exchange)})

    def _read_resource(self, exchange: Exchange) -> Job:
        uri = exchange.message.read(params.Addressed).uri
        found = self.catalog.find_resource(uri)
        if found is None:
            raise resource_not_found(exchange, uri)
        resource, variables = found
        return _cacheable(exchange, resource.prepare(exchange, uri, variables), 0)

    def _list_prompts(self, exchange: Exchange) -> Job:
        entries = list(self.catalog.prompts.values())
        return _listing(exchange, lambda: {"prompts": _definitions(entries, exchange)})

    def _get_prompt(self, exchange: Exchange) -> Job:
        asked = exchange.message.read(params.Named)
        return self._find_prompt(asked.name).prepare(exchange, asked.arguments or {})

    def _complete(self, exchange: Exchange) -> Job:
        asked = exchange.message.read(params.Completion)
        subject: Prompt | Resource
        if isinstance(asked.ref, params.PromptReference):
            subject = self._find_prompt(asked.ref.name)
        elif asked.ref.uri in self.catalog.resources:
            subject = self.catalog.resources[asked.ref.uri]
        else:
            raise ProtocolError(INVALID_PARAMS, f"Unknown template {quoted(asked.ref.uri)}.")
        return Job(partial(complete, exchange, subject, asked))

    def _find_prompt(self, name: str) -> Prompt:
        if name not in self.catalog.prompts:
            raise ProtocolError(INVALID_PARAMS, f"Unknown prompt {quoted(name)}.")
        return self.catalog.prompts[name]


def _definitions(entries: list[Resource] | list[Prompt], exchange: Exchange) -> list[JSONObject]:
    return [revisions.fit(entry.definition, exchange.message.revision) for entry in entries]


def _listing(exchange: Exchange, run: Callable[[], JSONObject]) -> Job:
    if exchange.message.read(params.Listing).cursor:
        raise ProtocolError(INVALID_PARAMS, "Invalid cursor: every list comes in one page.")
    return _cacheable(exchange, Job(run), LIST_TTL_MS)


def _cacheable(exchange: Exchange, job: Job, ttl_ms: int) -> Job:
    if not exchange.message.modern:
        return job
    # "public" would let a shared cache show a closed endpoint's answer to anyone.
    return replace(job, run=lambda: job.run() | {"ttlMs": ttl_ms, "cacheScope": "private"})
