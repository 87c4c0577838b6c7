"""fastmcp in front of the same API, at its cheapest: in one process, over ASGI, with no session."""

import asyncio
from contextlib import AsyncExitStack

import httpx2
from django.core.handlers.asgi import ASGIHandler
from drf_spectacular.generators import SchemaGenerator
from fastmcp import FastMCP
from fastmcp.server.dependencies import get_http_request

from benchmarks import interfaces

_lifespans = AsyncExitStack()


async def forward_credentials(request: httpx2.Request) -> None:
    request.headers["Authorization"] = get_http_request().headers["Authorization"]


def connect_fastmcp() -> tuple[interfaces.Send, interfaces.Send]:
    api, loop = ASGIHandler(), asyncio.new_event_loop()
    client = httpx2.AsyncClient(
        transport=httpx2.ASGITransport(api),
        base_url="http://localhost",
        event_hooks={"request": [forward_credentials]},
    )
    server = FastMCP.from_openapi(SchemaGenerator().get_schema(public=True), client)
    application = server.http_app("/mcp/", json_response=True, stateless_http=True)
    loop.run_until_complete(_lifespans.enter_async_context(application.lifespan(application)))
    return interfaces.asgi(api, loop), interfaces.asgi(application, loop)
