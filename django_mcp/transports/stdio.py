"""The stdio transport: one local client, one message to a line."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from threading import BoundedSemaphore, Event, Lock
from typing import BinaryIO

import msgspec
from django.core.signals import request_finished, request_started
from django.db import connections

from django_mcp.dispatch.caller import Caller
from django_mcp.protocol import codec
from django_mcp.protocol.codec import JSONObject
from django_mcp.protocol.errors import INVALID_REQUEST, REFUSED, ProtocolError
from django_mcp.protocol.messages import Message, is_id, notification, read_message
from django_mcp.server import Server, error_reply
from django_mcp.tools.calls.channel import Channel
from django_mcp.tools.calls.exchange import Exchange
from django_mcp.transports.lines import read_lines, salvage_id
from django_mcp.transports.relay import Relay

WORKERS = 8
#: With this many requests waiting, reading pauses.
MOST_PENDING = 256


class StdioTransport:
    def __init__(
        self, server: Server, identify: Callable[[], Caller], reader: BinaryIO, writer: BinaryIO
    ) -> None:
        self.server = server
        self.identify = identify
        self.reader = reader
        self.writer = writer
        self._channel = Channel(self._write, identify)
        self._relay = Relay()
        self._write_lock = Lock()
        self._room = BoundedSemaphore(MOST_PENDING)
        #: The event that cancels each request that has no reply yet.
        self._in_flight: dict[int | str | None, Event] = {}
        #: What a legacy handshake settled. Modern requests may still come on the same pipe.
        self._handshake: JSONObject = {}

    def serve(self) -> None:
        """Answer until the input ends, and then finish the calls in flight."""
        workers = ThreadPoolExecutor(WORKERS, thread_name_prefix="mcp")
        with closing(self._channel), workers:
            for message in self._messages():
                if message.id is None:
                    self._notice(message)
                    continue
                self._room.acquire()
                self._in_flight[message.id] = Event()
                # The next line depends on the handshake, and a ping must not wait for a worker.
                if message.method in ("initialize", "ping"):
                    self._answer(message)
                else:
                    workers.submit(self._answer, message)

    def _messages(self) -> Iterator[Message]:
        for line in read_lines(self.reader, self.server.options.max_request_bytes):
            if isinstance(line, ProtocolError):
                self._write(line.reply())
                continue
            try:
                yield self._read(line)
            except ProtocolError as error:
                self._write(error.reply(salvage_id(line) if error.request_id is None else None))

    def _read(self, line: bytes) -> Message:
        message = read_message(line, self._handshake.get("revision"))
        if message.id is None and not message.method:
            message = self._relay.resume(message.params) or message
        if message.id in self._in_flight:
            problem = "Invalid request: another request with this id has no reply yet."
            raise ProtocolError(INVALID_REQUEST, problem, request_id=message.id)
        return message if message.modern else msgspec.structs.replace(message, **self._handshake)

    def _notice(self, message: Message) -> None:
        request_id = message.params.get("requestId")
        if message.method == "notifications/cancelled" and is_id(request_id):
            self._in_flight.get(request_id, Event()).set()
            self._channel.cancel(request_id)
            if question_id := self._relay.withdraw(request_id):
                self._write(notification("notifications/cancelled", {"requestId": question_id}))

    def _answer(self, message: Message) -> None:
        try:
            with self._pending(message) as cancellation:
                reply = {} if cancellation.is_set() else self._run(message, cancellation)
                # While it is pending, so that a cancellation finds it in one place or the other.
                reply = self._relay.ask(message, reply) or reply
                withheld = self._channel.withhold(reply)
            if cancellation.is_set():
                # It may have become a listener or a question since the cancellation came.
                self._channel.cancel(message.id)
                self._relay.withdraw(message.id)
            elif not withheld:
                self._write(reply)
        except BaseException as error:
            # Even a view's sys.exit() must not leave the client waiting.
            self._write(error_reply(error, message))

    @contextmanager
    def _pending(self, message: Message) -> Iterator[Event]:
        try:
            yield self._in_flight[message.id]
        finally:
            # Before the reply, after which the client may use the id again.
            del self._in_flight[message.id]
            self._room.release()

    def _run(self, message: Message, cancellation: Event) -> JSONObject:
        with _request_cycle():
            try:
                caller = self.identify()
            except PermissionError as error:
                return ProtocolError(REFUSED, str(error)).reply(message.id)
            options, channel = self.server.options, self._channel
            exchange = Exchange(
                message, caller, options, self._write, cancellation, channel=channel
            )
            reply = self.server.prepare(exchange).run()
        if message.method == "initialize" and "result" in reply:
            declared = message.params.get("capabilities", {})
            self._handshake = {
                "revision": reply["result"]["protocolVersion"],
                "client": message.params.get("clientInfo", {}),
                # Extensions are for modern requests alone, though some clients declare them here.
                "capabilities": {k: v for k, v in declared.items() if k != "extensions"},
            }
        return reply

    def _write(self, message: JSONObject) -> None:
        line = codec.encode(message) + b"\n"
        # A client that has gone closes our input too, which ends the loop.
        with self._write_lock, suppress(BrokenPipeError):
            self.writer.write(line)
            self.writer.flush()


@contextmanager
def _request_cycle() -> Iterator[None]:
    """Do what a web server does around a request, as here we are the server."""
    request_started.send(sender=StdioTransport, environ={})
    # A local client can sit idle for hours, far longer than a database keeps a connection.
    for connection in connections.all(initialized_only=True):
        if connection.connection is not None and not connection.is_usable():
            connection.close()
    try:
        yield
    finally:
        request_finished.send(sender=StdioTransport)
