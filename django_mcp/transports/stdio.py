"""The stdio transport: one local client, one message to a line."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from threading import BoundedSemaphore, Event, Lock
from typing import BinaryIO

import msgspec
from django.core.signals import request_finished, request_started
from django.db import connections

from django_mcp.dispatch.caller import Caller
from django_mcp.protocol import codec
from django_mcp.protocol.codec import JSONObject
from django_mcp.protocol.errors import INTERNAL_ERROR, INVALID_REQUEST, ProtocolError
from django_mcp.protocol.messages import Message, is_id, read_message
from django_mcp.server import Server
from django_mcp.tools.exchange import Exchange

logger = logging.getLogger("django_mcp")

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
        self._write_lock = Lock()
        self._room = BoundedSemaphore(MOST_PENDING)
        self._in_flight: dict[int | str | None, Event] = {}
        #: What a legacy handshake settled. Modern requests may still come on the same pipe.
        self._handshake: JSONObject = {}

    def serve(self) -> None:
        """Answer until the input ends, and then finish the calls in flight."""
        with ThreadPoolExecutor(WORKERS, thread_name_prefix="mcp") as workers:
            for message in self._messages():
                if message.id is None:
                    self._notice(message)
                    continue
                self._room.acquire()
                cancellation = self._in_flight[message.id] = Event()
                # What the handshake settles must be known before the next line is read.
                if message.method in ("initialize", "ping"):
                    self._answer(message, cancellation)
                else:
                    workers.submit(self._answer, message, cancellation)

    def _messages(self) -> Iterator[Message]:
        limit = self.server.options.max_request_bytes
        while line := self.reader.readline(limit + 2):
            try:
                if len(line.rstrip(b"\r\n")) > limit:
                    while line and not line.endswith(b"\n"):
                        line = self.reader.readline(limit)
                    raise ProtocolError(
                        INVALID_REQUEST, f"A message may have {limit:,} bytes at most."
                    )
                if not line.isspace():
                    yield self._in_era(read_message(line, self._handshake.get("revision")))
            except ProtocolError as error:
                self._write(error.reply())

    def _in_era(self, message: Message) -> Message:
        if message.modern or not self._handshake:
            return message
        return msgspec.structs.replace(message, **self._handshake)

    def _notice(self, message: Message) -> None:
        request_id = message.params.get("requestId")
        if message.method == "notifications/cancelled" and is_id(request_id):
            self._in_flight.get(request_id, Event()).set()

    def _answer(self, message: Message, cancellation: Event) -> None:
        try:
            if not cancellation.is_set():
                reply = self._run(message, cancellation)
                if message.method == "initialize" and "result" in reply:
                    revision = reply["result"]["protocolVersion"]
                    client = message.params.get("clientInfo", {})
                    self._handshake = {"revision": revision, "client": client}
                if not cancellation.is_set():
                    self._write(reply)
        finally:
            self._in_flight.pop(message.id, None)
            self._room.release()

    def _run(self, message: Message, cancellation: Event) -> JSONObject:
        try:
            with _request_cycle():
                options = self.server.options
                exchange = Exchange(message, self.identify(), options, self._write, cancellation)
                return self.server.prepare(exchange).run()
        except PermissionError as error:
            return ProtocolError(INTERNAL_ERROR, str(error)).reply(message.id)
        except BaseException:
            # Even a view's sys.exit() must not leave the client waiting.
            logger.exception("Failed to answer %r.", message.method[:80])
            return ProtocolError(INTERNAL_ERROR, "Internal error.").reply(message.id)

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
