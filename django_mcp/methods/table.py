"""The method table, and the capabilities that follow from it."""

from collections.abc import Callable
from functools import partial

from django_mcp.bus import open_bus
from django_mcp.catalog.catalog import Catalog
from django_mcp.catalog.toolbox import Toolbox
from django_mcp.exceptions import quoted
from django_mcp.methods import reading
from django_mcp.methods.hints import LIST_TTL_MS, cacheable, listing
from django_mcp.methods.listening import Listening
from django_mcp.methods.watching import watched
from django_mcp.protocol import params, revisions
from django_mcp.protocol.codec import JSONObject
from django_mcp.protocol.errors import METHOD_NOT_FOUND, UNSUPPORTED_VERSION, ProtocolError
from django_mcp.tools.calls.exchange import Exchange, Job

Method = Callable[[Exchange], Job]


class Methods:
    """Serves one catalog. A feature that it lacks has no methods and no capability."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.toolbox = Toolbox(catalog)
        options = catalog.options
        self.server_info = {"name": options.name, "version": options.version}
        self._instructions = {"instructions": options.instructions} if options.instructions else {}
        self._versions = [revisions.MODERN, *(revisions.LEGACY if options.legacy_clients else ())]
        self._listening = Listening(catalog, open_bus(options.bus)) if options.bus else None
        self._capabilities: JSONObject = {"tools": {}}
        both: dict[str, Method] = {"tools/list": self._list_tools, "tools/call": self._call_tool}
        lists = reading.Lists(catalog)
        if catalog.resources:
            self._capabilities["resources"] = {}
            both["resources/list"] = lists.resources
            both["resources/templates/list"] = lists.templates
            both["resources/read"] = partial(reading.read_resource, catalog)
        if catalog.prompts:
            self._capabilities["prompts"] = {}
            both["prompts/list"] = lists.prompts
            both["prompts/get"] = partial(reading.get_prompt, catalog)
        if catalog.prompts or any(entry.template.variables for entry in catalog.resources.values()):
            self._capabilities["completions"] = {}
            both["completion/complete"] = partial(reading.suggest, catalog)
        self._legacy = both | {"initialize": self._initialize, "ping": lambda exchange: Job(dict)}
        self._modern = both | {"server/discover": self._discover}
        for extension in self.toolbox.extensions.values():
            self._modern |= extension.methods

    def prepare(self, exchange: Exchange) -> Job:
        exchange.tools = self.catalog.tools
        message = exchange.message
        served = self._versions[:1] if message.modern else self._versions[1:]
        if message.revision not in served:
            requested = message.params.get("protocolVersion", message.revision)
            data = {"supported": self._versions, "requested": str(requested)[:80]}
            problem = f"Unsupported protocol version. Use one of {', '.join(self._versions)}."
            raise ProtocolError(UNSUPPORTED_VERSION, problem, data)
        table = self._modern if message.modern else self._legacy
        method = table.get(message.method) or self._subscription_method(exchange)
        if method is None:
            raise ProtocolError(METHOD_NOT_FOUND, f"Method not found: {quoted(message.method)}.")
        return watched(self.catalog, exchange, method)

    def _listening_for(self, exchange: Exchange) -> Listening | None:
        """With no session, a legacy client can be told of changes only on a connection."""
        reachable = exchange.can_listen if exchange.message.modern else exchange.channel is not None
        return self._listening if reachable else None

    def _subscription_method(self, exchange: Exchange) -> Method | None:
        listening, message = self._listening_for(exchange), exchange.message
        methods: dict[str, Method] = {}
        if listening and message.modern:
            methods["subscriptions/listen"] = listening.listen
        elif listening and self.catalog.resources:
            methods["resources/subscribe"] = listening.subscribe
            methods["resources/unsubscribe"] = listening.unsubscribe
        return methods.get(message.method)

    def _capabilities_for(self, exchange: Exchange) -> JSONObject:
        listening = self._listening_for(exchange)
        return self._capabilities | (listening.capabilities() if listening else {})

    def _initialize(self, exchange: Exchange) -> Job:
        wanted = exchange.message.read(params.Initialize).protocol_version
        revision = wanted if wanted in revisions.LEGACY else revisions.LEGACY[0]

        def run() -> JSONObject:
            if listening := self._listening_for(exchange):
                listening.greet(exchange)
            return {
                "protocolVersion": revision,
                "capabilities": revisions.fit(self._capabilities_for(exchange), revision),
                "serverInfo": self.server_info,
                **self._instructions,
            }

        return Job(run)

    def _discover(self, exchange: Exchange) -> Job:
        capabilities = self._capabilities_for(exchange)
        if extensions := self.toolbox.extensions:
            capabilities["extensions"] = {name: {} for name in extensions}
        result = {"supportedVersions": self._versions, "capabilities": capabilities}
        return cacheable(exchange, Job(lambda: result | self._instructions), LIST_TTL_MS)

    def _list_tools(self, exchange: Exchange) -> Job:
        return listing(exchange, partial(self.toolbox.listing, exchange))

    def _call_tool(self, exchange: Exchange) -> Job:
        asked = exchange.message.read(params.Named)
        job = self.toolbox.prepare(exchange, asked.name, asked.arguments or {})
        if exchange.message.modern:
            return job
        revision = exchange.message.revision
        return job.with_run(lambda: revisions.fit_tool_result(job.run(), revision))
