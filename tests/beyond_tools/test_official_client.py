"""The official Python client, against the endpoint, stdio and the recipe in docs/sdk-server.md."""

import re
import sys
import uuid
from contextlib import asynccontextmanager

import anyio
import httpx2
import pytest
from mcp import Client, MCPError, StdioServerParameters, types
from mcp.client.streamable_http import streamable_http_client

from tests.beyond_tools.streams import deploy_site
from tests.support.agent import LEGACY, MODERN, error_of
from tests.support.deployment import MANAGE
from tests.support.processes import PATIENCE, ROOT, free_port, running, wait_for_port

pytestmark = pytest.mark.anyio


@pytest.fixture(scope="module")
def library(deploy):
    return deploy_site(deploy, BUS="memory")


@pytest.fixture(scope="module")
def endpoint(library):
    with library.serve("uvicorn") as server:
        yield server.mcp_url


@pytest.fixture(scope="module")
def recipe(library, tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("recipe"), free_port()
    page = (ROOT / "docs" / "sdk-server.md").read_text()
    (folder / "sdk_app.py").write_text(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    command = ["uvicorn", "sdk_app:application", "--app-dir", str(folder), "--port", str(port)]
    with running([sys.executable, "-m", *command], env=library.env) as process:
        wait_for_port(port, process)
        yield f"http://127.0.0.1:{port}/mcp"


@asynccontextmanager
async def connect(url, headers, **options):
    async with (
        httpx2.AsyncClient(headers=headers, timeout=PATIENCE, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http), **options) as client,
    ):
        yield client


async def person(context, params):
    if "Mallory" in params.message:
        return types.ElicitResult(action="decline")
    is_confirmation = "confirm" in params.requested_schema["properties"]
    content = {"confirm": True} if is_confirmation else {"name": "Ann"}
    return types.ElicitResult(action="accept", content=content)


async def be_asked(client):
    assert (await client.call_tool("introduce")).structured_content == {"hello": "Ann"}
    added = await client.call_tool("add_author", {"name": (name := uuid.uuid4().hex[:20])})
    assert added.structured_content == {"added": name}
    assert (await client.call_tool("add_author", {"name": "Mallory"})).is_error


def status_of(result):
    return error_of(result.model_dump(by_alias=True))["status"]


async def test_elicitation_over_http(library, endpoint):
    async with connect(endpoint, library.headers("reader"), elicitation_callback=person) as client:
        assert client.protocol_version == MODERN
        await be_asked(client)


@pytest.mark.parametrize(("mode", "revision"), [("auto", MODERN), ("legacy", LEGACY)])
async def test_elicitation_over_stdio(library, mode, revision):
    command, *args = [*MANAGE, "mcp_stdio", "--user", "reader"]
    server = StdioServerParameters(command=command, args=args, env=library.env)
    async with Client(server, elicitation_callback=person, mode=mode) as client:
        assert client.protocol_version == revision
        await be_asked(client)


async def test_resources_prompts_and_listening(library, endpoint):
    async with connect(endpoint, library.headers("reader")) as client:
        assert '"title"' in (await client.read_resource("book://1")).contents[0].text
        assert (await client.get_prompt("welcome")).messages[0].content.text.startswith("Welcome")
        async with client.listen(resource_subscriptions=["book://1"]) as changes:
            await client.call_tool("announce", {"uri": "book://1"})
            with anyio.fail_after(PATIENCE):
                assert (await anext(aiter(changes))).uri == "book://1"


@pytest.mark.parametrize(("mode", "revision"), [("auto", MODERN), ("legacy", LEGACY)])
async def test_the_recipe_lists_calls_and_reports_progress(library, recipe, mode, revision):
    async with connect(recipe, library.headers("reader"), mode=mode) as client:
        assert client.protocol_version == revision
        assert "steps" in [tool.name for tool in (await client.list_tools()).tools]
        reports, job = [], {"job": uuid.uuid4().hex}

        async def note(progress, total, message):
            reports.append((progress, total, message))

        await client.call_tool("release", job)
        result = await client.call_tool("steps", job, progress_callback=note)
        assert result.structured_content["books"] > 0
        assert reports[0] == (1, 2, "Started")
        assert status_of(await client.call_tool("add_author", {"name": "Ann"})) == 403
        with pytest.raises(MCPError, match="Unknown tool"):
            await client.call_tool("nothing")


async def test_the_recipe_asks_a_legacy_client_through_its_session(library, recipe):
    options = {"mode": "legacy", "elicitation_callback": person}
    async with connect(recipe, library.headers("reader"), **options) as client:
        await be_asked(client)


async def test_the_recipe_passes_a_cancellation_on(library, recipe):
    async with connect(recipe, library.headers("reader"), mode="legacy") as client:
        with anyio.CancelScope() as scope:

            async def give_up(*report):
                scope.cancel()

            await client.call_tool("steps", {"job": "unwanted"}, progress_callback=give_up)
        outcomes = {}
        with anyio.fail_after(PATIENCE):
            while "unwanted" not in outcomes:
                outcomes = (await client.call_tool("vitals")).structured_content["outcomes"]
        assert outcomes["unwanted"] == "cancelled"


async def test_the_recipe_leaves_a_stranger_to_the_views(recipe):
    async with connect(recipe, {}) as client:
        assert status_of(await client.call_tool("vitals")) == 401
