import json

import pytest
from django.urls import path
from jsonschema import Draft202012Validator
from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.views import APIView

from django_mcp import MCPView, Server, describe_route
from testproject.urls import urlpatterns as library_urls
from tests.search.shop import Things, found, shop_urls
from tests.support.agent import LEGACY_REVISIONS, Agent, data_of, error_of
from tests.support.views import view_class

OURS = ["search_tools", "describe_tool", "call_read_tool", "call_write_tool"]


class Ping(APIView):
    def get(self, request):
        return Response({"pong": True})


def pings(count):
    return [path(f"ping{number}/", Ping.as_view()) for number in range(count)]


@pytest.mark.parametrize(
    ("count", "catalog", "searches"),
    [(100, "auto", False), (101, "auto", True), (101, "full", False), (1, "search", True)],
)
def test_the_list_turns_to_search_above_a_hundred_tools(mount, agent, count, catalog, searches):
    mount(*pings(count), EXPOSE="all", CATALOG=catalog)
    result = agent.result("tools/list")
    assert len(result["tools"]) == (3 if searches else count)
    assert "nextCursor" not in result
    assert data_of(agent.call("get_ping0")) == {"pong": True}
    assert ("error" in agent.rpc("tools/call", {"name": "search_tools"})) is not searches


def test_our_tools_have_valid_schemas_and_only_one_of_them_writes(shop, agent):
    tools = agent.list_tools()
    assert list(tools) == OURS
    for name, tool in tools.items():
        Draft202012Validator.check_schema(tool["inputSchema"])
        assert tool["annotations"]["readOnlyHint"] is (name != "call_write_tool")


@pytest.mark.parametrize("revision", LEGACY_REVISIONS)
def test_older_clients_can_search(shop, reader, revision):
    agent = Agent(reader, revision=revision)
    assert ("annotations" in agent.list_tools()["search_tools"]) is (revision != "2024-11-05")
    assert found(agent, "taxes")[0] == "get_api_taxes"


def test_the_search_tool_says_what_areas_there_are(library, agent):
    description = agent.list_tools()["search_tools"]["description"]
    assert all(area in description for area in ("books", "authors", "loans", "reviews"))


def test_the_list_stays_small_however_many_areas_there_are(mount, agent):
    mount(*pings(600), EXPOSE="all")
    tools = agent.list_tools()
    assert tools["search_tools"]["description"].endswith("and more.")
    assert len(json.dumps(tools)) < 4000


def test_a_pinned_tool_is_listed_in_full(mount, agent):
    @describe_route(name="ping", pinned=True)
    class Pinned(Ping):
        pass

    mount(shop_urls(), path("ping/", Pinned.as_view()), EXPOSE="all")
    tools = agent.list_tools()
    assert list(tools) == ["ping", *OURS]
    assert tools["ping"] in Server().manifest()["tools"]


def test_neither_a_list_nor_a_search_builds_a_serializer(mount, agent):
    built = []

    class Watched(serializers.Serializer):
        name = serializers.CharField()

        def __init__(self, *args, **kwargs):
            built.append(self)
            super().__init__(*args, **kwargs)

    view = Things.as_view({"post": "create"}, serializer_class=Watched)
    mount(path("api/gadgets/", view), shop_urls(), EXPOSE="all")
    agent.list_tools()
    assert found(agent, "add a gadget") == ["post_api_gadgets"]
    assert built == []
    agent.call("describe_tool", {"name": "post_api_gadgets"})
    assert built


def test_a_project_keeps_a_name_that_one_of_our_tools_has(mount, agent):
    @describe_route(name="search_tools", pinned=True)
    class Hardware(Ping):
        pass

    mount(path("hammers/", Hardware.as_view()), CATALOG="search")
    listed = [tool["name"] for tool in agent.result("tools/list")["tools"]]
    assert listed == ["search_tools", "search_tools_2", "describe_tool", "call_read_tool"]
    assert data_of(agent.call("search_tools")) == {"pong": True}
    assert data_of(agent.call("call_read_tool", {"name": "search_tools"})) == {"pong": True}
    assert data_of(agent.call("search_tools_2", {"query": "hammer"}))["tools"]
    assert "search_tools_2" in error_of(agent.call("describe_tool", {"name": "saw"}))["error"]


def test_an_api_with_no_tools_can_be_listed_and_searched(mount, agent):
    mount(CATALOG="search")
    assert list(agent.list_tools()) == OURS[:3]
    assert found(agent, "anything at all, books") == []


@pytest.mark.parametrize("catalog", ["full", "search"])
def test_a_read_only_endpoint_stands_beside_a_full_one(mount, librarian, book, catalog):
    read_only = MCPView.as_view(server=Server(read_only=True))
    mount(path("mcp/read/", read_only), *library_urls, CATALOG=catalog)
    full, reading = Agent(librarian), Agent(librarian, url="/mcp/read/")
    assert not all(tool["annotations"]["readOnlyHint"] for tool in full.list_tools().values())
    assert all(tool["annotations"]["readOnlyHint"] for tool in reading.list_tools().values())
    change = {"name": "book_partial_update", "arguments": {"id": book.pk, "title": "New"}}
    assert reading.rpc("tools/call", change)["error"]["code"] == -32602
    refused = reading.rpc("tools/call", {"name": "call_write_tool", "arguments": change})
    assert refused["error"]["code"] == -32602
    if catalog == "search":
        assert "Unknown tool" in error_of(reading.call("call_read_tool", change))["error"]
        assert "book_partial_update" in found(full, "rename a book")
        assert "book_partial_update" not in found(reading, "rename a book")
    assert data_of(reading.call("book_retrieve", {"id": book.pk}))["title"] == "Frankenstein"
    data_of(full.call(**change))
    assert data_of(reading.call("book_retrieve", {"id": book.pk}))["title"] == "New"


def test_tags_that_differ_only_in_case_are_one_area(mount, agent):
    tagged = describe_route(tags=["Coupons"])(view_class()).as_view()
    mount(path("api/offers/", tagged), shop_urls(), EXPOSE="all")
    description = agent.list_tools()["search_tools"]["description"]
    assert description.lower().count("coupons") == 1


def test_a_slip_in_the_name_of_one_of_the_four_is_corrected(shop, agent):
    assert "'search_tools'?" in str(agent.rpc("tools/call", {"name": "serch_tools"}))
