"""`outputSchema`. The official client raises if a result breaks it."""

import asyncio

import httpx2
import pytest
from django.http import HttpResponse
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from rest_framework import serializers
from rest_framework.response import Response

from tests.results.listings import Linked, Numbered, Verbatim, listing, numbered
from tests.results.reading import rows_of, size_of
from tests.support.agent import data_of, token_header


class Row(serializers.Serializer):
    id = serializers.IntegerField()
    text = serializers.CharField()


@pytest.fixture
def walk(live_server, reader):
    """Make each call with the official client, then every call that `_mcp` offers."""

    async def run(calls):
        results = []
        async with (
            httpx2.AsyncClient(headers=token_header(reader), trust_env=False) as http,
            Client(streamable_http_client(f"{live_server.url}/mcp/", http_client=http)) as client,
        ):
            assert (await client.list_tools()).tools[0].output_schema
            while calls:
                result = await client.call_tool("it", calls.pop(0))
                assert not result.is_error, result
                results.append(result.structured_content)
                report = result.structured_content.get("_mcp", {})
                calls += [report[key] for key in ("read", "next") if key in report]
        return results

    return lambda *calls: asyncio.run(run(list(calls)))


@pytest.mark.parametrize("paginator", [Numbered, Linked, None])
def test_the_official_client_accepts_cut_and_narrowed_lists(serve, walk, paginator):
    rows = [*numbered(9, 200), {"id": 9, "text": "y" * 1500}]
    view = listing(rows, paginator)
    view.serializer_class = Row
    serve(view, 1000, output=True)

    whole, narrowed = walk({}), walk({"_fields": ["id"]})

    pages = [data for data in whole if "_part" not in data]
    assert [row["id"] for data in pages for row in rows_of(data)] == list(range(10))
    assert "".join(data.get("_part", "") for data in whole) == "y" * 1500
    assert [row for data in narrowed for row in rows_of(data)] == [{"id": n} for n in range(10)]


@pytest.mark.parametrize(
    ("respond", "expected"),
    [
        (lambda request: Response(status=204), {}),
        (lambda request: Response([1]), {"result": [1]}),
        (
            lambda request: Response({"id": 1, "text": None}),
            {"id": 1, "_mcp": {"off_schema": {"text": None}}},
        ),
        (lambda request: Response({"id": 1.0}), {"id": 1}),
        (lambda request: Response({"id": True}), {"_mcp": {"off_schema": {"id": True}}}),
        (
            lambda request: Response({"id": "a", "_mcp": 5}),
            {"_mcp": {"own": 5, "off_schema": {"id": "a"}}},
        ),
        (
            lambda request: HttpResponse("Plain.", content_type="text/plain"),
            {"_mcp": {"off_schema": {"text": "Plain."}}},
        ),
    ],
)
def test_an_answer_that_breaks_its_schema_loses_nothing(answer, walk, respond, expected):
    answer(respond, output=Row)

    assert walk({}) == [expected]


def test_a_wrong_value_deep_in_a_list_is_noticed(serve, walk):
    rows = [*numbered(2), {"id": 2, "text": 5}]
    view = listing(rows)
    view.serializer_class = type("Loose", (Verbatim, Row), {})
    serve(view, output=True)

    [data] = walk({})

    assert data["_mcp"] == {"off_schema": {"results": rows}}


def test_there_is_no_schema_unless_it_is_asked_for(answer, agent):
    answer({})

    assert "outputSchema" not in agent.list_tools()["it"]


def test_an_array_is_wrapped_in_the_schema_and_in_both_forms(serve, agent):
    view = listing(numbered(2), None)
    view.serializer_class = Row
    serve(view, output=True)

    result = agent.call("it")

    assert agent.list_tools()["it"]["outputSchema"]["properties"]["result"]["type"] == "array"
    assert data_of(result) == result["structuredContent"] == {"result": numbered(2)}


@pytest.mark.parametrize("length", range(460, 501, 8))
def test_the_wrapper_counts_towards_the_cap(answer, agent, length):
    answer(["x" * length], 500, output=Row)

    assert size_of(agent.call("it")) <= 500


def test_digits_survive_beside_a_value_that_breaks_the_schema(answer, agent):
    body = '{"id":"a","ratio":0.10000000000000000001}'
    answer(lambda request: HttpResponse(body, content_type="application/json"), output=Row)

    reply = agent.post("tools/call", {"name": "it"}).content

    assert b'"structuredContent":{"ratio":0.10000000000000000001,' in reply
