"""Ways into a Django project, all in this process, so that no socket or client is timed."""

import asyncio
import io
import os
import threading
from collections.abc import Callable
from typing import Any

from benchmarks.requests import Request

Send = Callable[[Request], bytes]


def wsgi() -> Send:
    from django.core.handlers.wsgi import WSGIHandler

    application = WSGIHandler()

    def send(request: Request) -> bytes:
        path, _, query = request.path.partition("?")
        environ = {
            **{f"HTTP_{k.upper().replace('-', '_')}": v for k, v in request.headers.items()},
            "REQUEST_METHOD": request.method,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": request.headers.get("Content-Type", ""),
            "CONTENT_LENGTH": str(len(request.body)),
            "HTTP_HOST": "localhost",
            "SERVER_NAME": "localhost",
            "SERVER_PORT": "80",
            "REMOTE_ADDR": "127.0.0.1",
            "wsgi.url_scheme": "http",
            "wsgi.input": io.BytesIO(request.body),
        }
        response = application(environ, lambda status, headers: None)
        try:
            return b"".join(response)
        finally:
            response.close()

    return send


def asgi(application: Any = None, loop: asyncio.AbstractEventLoop | None = None) -> Send:
    from django.core.handlers.asgi import ASGIHandler

    application, loop = application or ASGIHandler(), loop or asyncio.new_event_loop()

    async def exchange(request: Request) -> bytes:
        path, _, query = request.path.partition("?")
        headers = {**request.headers, "Host": "localhost", "Content-Length": str(len(request.body))}
        scope = {
            "type": "http",
            "method": request.method,
            "scheme": "http",
            "path": path,
            "query_string": query.encode(),
            "headers": [(k.lower().encode(), v.encode()) for k, v in headers.items()],
            "client": ("127.0.0.1", 50000),
            "server": ("localhost", 80),
        }
        incoming: asyncio.Queue[Any] = asyncio.Queue()
        incoming.put_nowait({"type": "http.request", "body": request.body})
        chunks = []

        async def collect(event: dict[str, Any]) -> None:
            chunks.append(event.get("body", b""))

        await application(scope, incoming.get, collect)
        return b"".join(chunks)

    return lambda request: loop.run_until_complete(exchange(request))


def stdio(authorization: str) -> Send:
    """Serve each endpoint's Server over a pair of pipes, as ``mcp_stdio`` does."""
    from django.urls import resolve

    from django_mcp import Caller
    from django_mcp.server import default_server
    from django_mcp.transports.stdio import StdioTransport

    pipes = {}

    def identify() -> Caller:
        return Caller.local(headers={"Authorization": authorization}, base_url="http://localhost")

    def connect(path: str) -> tuple[Any, Any]:
        server = resolve(path).func.initkwargs.get("server") or default_server()
        (their_in, our_out), (our_in, their_out) = os.pipe(), os.pipe()
        reader, writer = os.fdopen(their_in, "rb"), os.fdopen(their_out, "wb")
        transport = StdioTransport(server, identify, reader, writer)
        threading.Thread(target=transport.serve, daemon=True).start()
        return os.fdopen(our_in, "rb", buffering=1 << 16), os.fdopen(our_out, "wb")

    def send(request: Request) -> bytes:
        if request.path not in pipes:
            pipes[request.path] = connect(request.path)
        reader, writer = pipes[request.path]
        writer.write(request.body + b"\n")
        writer.flush()
        while b'"notifications/progress"' in (line := reader.readline())[:80]:
            pass
        return line

    return send
