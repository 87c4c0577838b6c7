"""``Server``: a message and a caller go in, a reply comes out. It knows no transport."""

import logging
from collections.abc import Callable
from functools import cache, partial
from threading import Event, RLock
from typing import Any
from weakref import WeakKeyDictionary

from django.core.signals import setting_changed
from django.urls import URLResolver, get_resolver

from django_mcp.bus import open_bus
from django_mcp.catalog.catalog import Catalog
from django_mcp.conf import Options, load_options
from django_mcp.dispatch.caller import Caller
from django_mcp.exceptions import ConfigurationError
from django_mcp.methods.table import Methods
from django_mcp.protocol import codec
from django_mcp.protocol.codec import JSONObject
from django_mcp.protocol.errors import MISSING_CAPABILITY, ProtocolError, internal_error
from django_mcp.protocol.messages import SERVER_KEY, Message, read_message
from django_mcp.tools.calls.exchange import Exchange, Job
from django_mcp.tools.calls.inquiry import InputRequired, retry_params
from django_mcp.tools.results.shaping import error_result

logger = logging.getLogger("django_mcp")

Send = Callable[[JSONObject], None]
Elicit = Callable[[JSONObject], JSONObject]

#: A view that asks more often than this in one call is taken to be in a loop.
MOST_ROUNDS = 10


class Server:
    """Takes the keys of ``DJANGO_MCP`` in lower case. The setting supplies those not given.

    Without a ``caller``, a call is anonymous. Views judge every call, but no endpoint's
    authentication or permissions stand in front of them here.
    """

    _options: Options | None
    _methods: WeakKeyDictionary[URLResolver, Methods]

    def __init__(self, **options: Any) -> None:
        self._overrides = options
        # Opened now, so that notify finds it in a process that has served no listener.
        self._bus = open_bus(options["bus"]) if options.get("bus") else None
        self._lock = RLock()
        self._forget()
        setting_changed.connect(self._forget)

    @property
    def options(self) -> Options:
        if self._options is None:
            self._options = load_options(self._overrides)
        return self._options

    def catalog(self, urlconf: Any = None) -> Catalog:
        return self._methods_for(urlconf).catalog

    def handle(
        self,
        message: JSONObject | bytes | str,
        caller: Caller | None = None,
        *,
        revision: str | None = None,
        send: Send | None = None,
        cancel: Event | None = None,
    ) -> JSONObject | None:
        """Answer one JSON-RPC message. A notification gets None.

        ``revision`` is what a legacy client's handshake settled. ``send`` receives progress
        notifications, and setting ``cancel`` tells the view to stop.
        """
        data = message if isinstance(message, bytes | str) else codec.encode(message)
        try:
            request = read_message(data, revision)
        except ProtocolError as error:
            return error.reply()
        if request.id is None:
            return None
        caller = caller or Caller.local()
        exchange = Exchange(request, caller, self.options, send, cancel, can_listen=False)
        reply: JSONObject = codec.plain(self.prepare(exchange).run())
        return reply

    def list_tools(self, caller: Caller | None = None) -> list[JSONObject]:
        """Return what tools/list would show this caller."""
        tools: list[JSONObject] = self._run(Message(id=0, method="tools/list"), caller)["tools"]
        return tools

    def call_tool(
        self,
        name: str,
        arguments: JSONObject | None = None,
        caller: Caller | None = None,
        *,
        send: Send | None = None,
        cancel: Event | None = None,
        elicit: Elicit | None = None,
    ) -> JSONObject:
        """Return a tool's result. An unknown name raises ProtocolError.

        ``elicit`` takes the params of an elicitation/create request and returns the person's
        answer. Without it, a call that has to ask is stopped, and its result is an error.
        """
        call = codec.plain({"name": name, "arguments": arguments})
        meta = {"progressToken": 0} if send else {}
        able: JSONObject = {"elicitation": {}} if elicit else {}
        retry: JSONObject = {}
        for _ in range(MOST_ROUNDS):
            message = Message(
                id=0, method="tools/call", params=call | retry, meta=meta, capabilities=able
            )
            try:
                return self._run(message, caller, send, cancel)
            except InputRequired as question:
                assert elicit is not None, "Only a client that can elicit is asked."
                retry = retry_params(codec.plain(question.result), elicit)
            except ProtocolError as error:
                if error.code != MISSING_CAPABILITY:
                    raise
                return error_result(403, f"{error.message} The call was stopped.")
        return error_result(403, f"The call was stopped after {MOST_ROUNDS} rounds of questions.")

    def manifest(self) -> JSONObject:
        """Return ``{"tools": [...]}``: every tool, whoever asks and however many there are."""
        manifest: JSONObject = codec.plain({"tools": self._methods_for(None).toolbox.manifest()})
        return manifest

    def prepare(self, exchange: Exchange) -> Job:
        """For transports: return a job that gives the whole reply, and never raises."""
        try:
            methods = self._methods_for(exchange.caller.urlconf)
            job = methods.prepare(exchange)
        except Exception as error:
            reply = error_reply(error, exchange.message)
            return Job(lambda: reply)
        run = partial(_reply, job.run, exchange.message, methods.server_info)
        return job.with_run(run)

    def _run(
        self,
        message: Message,
        caller: Caller | None,
        send: Send | None = None,
        cancel: Event | None = None,
    ) -> JSONObject:
        exchange = Exchange(message, caller or Caller.local(), self.options, send, cancel)
        job = self._methods_for(exchange.caller.urlconf).prepare(exchange)
        result: JSONObject = codec.plain(job.run())
        return result

    def _methods_for(self, urlconf: Any) -> Methods:
        # By resolver, which Django replaces whenever its own URL caches are cleared.
        resolver = get_resolver(urlconf)
        methods = self._methods.get(resolver)
        if methods is None:
            with self._lock:
                methods = self._methods.get(resolver) or Methods(self._build_catalog(resolver))
                self._methods[resolver] = methods
        return methods

    def _build_catalog(self, resolver: URLResolver) -> Catalog:
        catalog = Catalog(resolver, self.options)
        unmatched = catalog.patterns.unmatched
        if unmatched and resolver is not get_resolver():
            # A request's own URLconf may well lack routes that the project has.
            unmatched &= Catalog(get_resolver(), self.options).patterns.unmatched
        if unmatched:
            raise ConfigurationError(
                f"The pattern {min(unmatched)!r} in INCLUDE or EXCLUDE matches no route.",
                hint="Write a path such as '/api/admin/*', a tool's name or 'tag:billing'.",
                check_id="E003",
            )
        return catalog

    def _forget(self, **kwargs: Any) -> None:
        self._options = None
        self._methods = WeakKeyDictionary()


def _reply(run: Callable[[], JSONObject], message: Message, server_info: JSONObject) -> JSONObject:
    try:
        result = run()
    except InputRequired as question:
        result = question.result
    except Exception as error:
        return error_reply(error, message)
    if message.modern:
        meta = {**result.get("_meta", {}), SERVER_KEY: server_info}
        result = {"resultType": "complete", **result, "_meta": meta}
    return {"jsonrpc": "2.0", "id": message.id, "result": result}


def error_reply(error: BaseException, message: Message) -> JSONObject:
    if not isinstance(error, ProtocolError):
        logger.error("Failed to answer %r.", message.method[:80], exc_info=error)
        error = internal_error()
    return error.reply(message.id)


@cache
def default_server() -> Server:
    """Return the server that ``DJANGO_MCP`` describes."""
    return Server()


def tool_manifest() -> JSONObject:
    """Return ``{"tools": [...]}`` for the default server, as plain data."""
    return default_server().manifest()
