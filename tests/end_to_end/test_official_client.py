"""The official Python client against real servers, in both eras of the protocol."""

from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.support.agent import LEGACY, MODERN, error_of
from tests.support.deployment import MANAGE

pytestmark = [
    pytest.mark.anyio,
    pytest.mark.parametrize(("mode", "revision"), [("auto", MODERN), ("legacy", LEGACY)]),
]


@pytest.fixture(scope="module")
def library(deploy):
    return deploy()


@pytest.fixture(scope="module", params=["gunicorn", "uvicorn"])
def server(request, library):
    with library.serve(request.param) as server:
        yield server


@asynccontextmanager
async def over_http(url, headers, mode):
    async with (
        httpx2.AsyncClient(headers=headers, timeout=60, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http), mode=mode) as client,
    ):
        yield client


def over_stdio(env, mode, *args):
    command, *args = [*MANAGE, "mcp_stdio", *args]
    return Client(StdioServerParameters(command=command, args=args, env=env), mode=mode)


async def use_the_library(client, username):
    """List, read, write, and be refused, as a session with an agent would."""
    tools = {tool.name: tool for tool in (await client.list_tools()).tools}
    assert tools["book_list"].annotations.read_only_hint is True
    assert tools["review_create"].input_schema["required"] == ["book", "rating"]

    found = await client.call_tool("book_list", {"search": "moonstone"})
    (book,) = found.structured_content["results"]
    assert book["author_name"] == "Wilkie Collins"

    review = {"book": book["id"], "rating": 4, "text": "Très bien 👍"}
    created = (await client.call_tool("review_create", review)).structured_content
    assert created == {**review, "id": created["id"], "reviewer": username}
    stored = await client.call_tool("review_retrieve", {"id": created["id"]})
    assert stored.structured_content == created

    deleted = await client.call_tool("review_destroy", {"id": created["id"]})
    assert (deleted.is_error, deleted.content) == (False, [])

    refused = await client.call_tool("book_destroy", {"id": book["id"]})
    assert error_of(refused.model_dump(by_alias=True))["status"] == 403

    with pytest.raises(MCPError) as unknown:
        await client.call_tool("book_burn", {})
    assert unknown.value.code == -32602


@pytest.mark.parametrize("path", ["/mcp/", "/mcp"])
async def test_lists_and_calls_over_http(library, server, path, mode, revision):
    async with over_http(server.url + path, library.headers("reader"), mode) as client:
        assert client.protocol_version == revision
        await use_the_library(client, "reader")


async def test_lists_and_calls_over_stdio_as_a_named_user(library, mode, revision):
    async with over_stdio(library.env, mode, "--user", "reader") as client:
        assert client.protocol_version == revision
        await use_the_library(client, "reader")


async def test_lists_and_calls_over_stdio_with_a_token(library, mode, revision):
    env = {**library.env, "DJANGO_MCP_AUTHORIZATION": library.headers("neighbour")["Authorization"]}
    async with over_stdio(env, mode) as client:
        assert client.protocol_version == revision
        await use_the_library(client, "neighbour")
