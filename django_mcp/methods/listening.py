"""subscriptions/listen, and the subscriptions of a legacy client that has a connection."""

from contextlib import suppress
from functools import partial

from django_mcp.bus import Bus
from django_mcp.catalog.catalog import Catalog
from django_mcp.dispatch.caller import Caller
from django_mcp.methods.reading import find_resource
from django_mcp.protocol import params
from django_mcp.protocol.codec import JSONObject
from django_mcp.protocol.errors import INVALID_PARAMS, INVALID_REQUEST, ProtocolError
from django_mcp.protocol.messages import notification
from django_mcp.tools.calls.channel import Channel
from django_mcp.tools.calls.exchange import Exchange, Job
from django_mcp.tools.calls.listeners import RETRY_SECONDS, Listener, Probe
from django_mcp.tools.readables.resources import Resource

SUBSCRIPTION_KEY = "io.modelcontextprotocol/subscriptionId"
#: Each one costs a request to its view, now and at every change.
MOST_RESOURCES = 100

_TOO_MANY = f"A listener may subscribe to {MOST_RESOURCES} resources at most."


class Listening:
    def __init__(self, catalog: Catalog, bus: Bus) -> None:
        self._catalog = catalog
        self._bus = bus
        served = {"tools": True, "prompts": catalog.prompts, "resources": catalog.resources}
        self._lists = {name for name, entries in served.items() if entries}

    def capabilities(self) -> JSONObject:
        return {
            name: {"listChanged": True} | ({"subscribe": True} if name == "resources" else {})
            for name in sorted(self._lists)
        }

    def listen(self, exchange: Exchange) -> Job:
        wanted = exchange.message.read(params.Listen).notifications
        uris = list(dict.fromkeys(wanted.resource_subscriptions or ()))
        if len(uris) > MOST_RESOURCES:
            raise ProtocolError(INVALID_PARAMS, _TOO_MANY)
        lists = {name for name in self._lists if getattr(wanted, f"{name}_list_changed")}
        return Job(partial(self._listen, exchange, lists, uris), streams=True)

    def greet(self, exchange: Exchange) -> None:
        """Start to tell a legacy client of every list, as its handshake promises."""
        self._open(exchange, None, self._lists, {}).start()

    def subscribe(self, exchange: Exchange) -> Job:
        uri = exchange.message.read(params.Addressed).uri

        def run() -> JSONObject:
            listener = self._greeted(exchange)
            if len({*listener.uris, uri}) > MOST_RESOURCES:
                raise ProtocolError(INVALID_PARAMS, _TOO_MANY)
            listener.watch(uri, self._probe_for(exchange, uri))
            return {}

        return Job(run)

    def unsubscribe(self, exchange: Exchange) -> Job:
        uri = exchange.message.read(params.Addressed).uri

        def run() -> JSONObject:
            self._greeted(exchange).unwatch(uri)
            return {}

        return Job(run)

    def _listen(self, exchange: Exchange, lists: set[str], uris: list[str]) -> JSONObject:
        request_id = exchange.message.id
        stamp = {"_meta": {SUBSCRIPTION_KEY: request_id}}
        listener = self._open(exchange, request_id, lists, stamp)
        try:
            for uri in uris:
                # Left out alike whether it is missing or forbidden.
                with suppress(ProtocolError):
                    listener.watch(uri, self._probe_for(exchange, uri))
        except BaseException:
            _channel_of(exchange).cancel(request_id)
            raise
        accepted: JSONObject = {f"{name}ListChanged": True for name in sorted(lists)}
        if listener.uris:
            accepted["resourceSubscriptions"] = listener.uris
        if exchange.cancelled:
            _channel_of(exchange).cancel(request_id)
        acknowledgement = {"notifications": accepted, **stamp}
        listener.start(notification("notifications/subscriptions/acknowledged", acknowledgement))
        if not accepted:
            # There will never be anything to say, so the result is sent and the place freed.
            _channel_of(exchange).cancel(request_id)
        return stamp

    def _open(
        self, exchange: Exchange, request_id: int | str | None, lists: set[str], stamp: JSONObject
    ) -> Listener:
        channel = _channel_of(exchange)
        identify = channel.identify or (lambda: exchange.caller)
        end = partial(channel.end, request_id)
        listener = Listener(self._bus, channel.send, lists, stamp, identify=identify, end=end)
        channel.admit(request_id, listener, exchange.caller, exchange.options.max_listeners)
        return listener

    def _greeted(self, exchange: Exchange) -> Listener:
        listener = _channel_of(exchange).listeners.get(None)
        if listener is None:
            raise ProtocolError(INVALID_REQUEST, "Send initialize first.")
        return listener

    def _probe_for(self, exchange: Exchange, uri: str) -> Probe:
        """Read the resource now, raising as resources/read would, and return a way to again."""
        resource, variables = find_resource(self._catalog, exchange, uri)
        attempt = Exchange(exchange.message, exchange.caller, exchange.options)
        resource.check(attempt, uri, variables, counted=True)
        return partial(_probe, exchange, resource, uri, variables)


def _probe(
    exchange: Exchange, resource: Resource, uri: str, variables: dict[str, str], caller: Caller
) -> tuple[int, float | None]:
    attempt = Exchange(exchange.message, caller, exchange.options)
    with suppress(ProtocolError):
        # Other people's writes must not use up the listener's allowance.
        resource.check(attempt, uri, variables, counted=False)
    response = attempt.response
    if response is None:
        return 403, None
    if response.status != 429 and response.status < 500:
        return response.status, None
    wait = response.original.get("Retry-After", "")
    return response.status, max(float(wait), 1) if wait.isdecimal() else RETRY_SECONDS


def _channel_of(exchange: Exchange) -> Channel:
    assert exchange.channel is not None, "The transport gives a listener its channel."
    return exchange.channel
