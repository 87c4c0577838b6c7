"""The manual's examples, run as written, do what their pages say."""

from unittest.mock import Mock, create_autospec

import pytest
from django.db.models.signals import post_delete, post_save
from django.urls import path
from rest_framework.decorators import api_view
from rest_framework.response import Response

from django_mcp import describe_route, notify
from django_mcp.signals import call_finished
from django_mcp.test import MCPClient
from testproject.library.models import Book
from testproject.library.views import BookViewSet
from tests.docs.pages import ModelViewSet, run
from tests.support.agent import Agent, data_of, token_header
from tests.support.views import routed, tools, view

IN_A_VIEWSET = "class Books(ModelViewSet):"


@pytest.fixture
def client(reader):
    return MCPClient(headers=token_header(reader), raise_request_exception=True)


def test_marks_choose_and_name_tools(mount):
    mount(*routed(run("tools.md", "class BookViewSet")["BookViewSet"], "books"))
    assert set(tools()) == {"book_list", "book_retrieve", "book_publish"}
    assert tools()["book_publish"]["description"] == "Make a draft public."


def test_marks_stack(mount):
    mount(*routed(run("tools.md", "list_tags", inside=IN_A_VIEWSET)["Books"], "books"))
    assert set(tools()) == {"list_tags", "add_tag"}


def test_settings_narrow_the_tools(mount):
    books = describe_route(prefix="book")(type("Books", (ModelViewSet,), {}))
    bills = describe_route(tags=["billing"])(type("Bills", (ModelViewSet,), {}))
    patterns = [*routed(books, "api/books"), *routed(bills, "api/bills")]
    patterns += [path(at, view()) for at in ("api/admin/users/", "health/")]
    mount(*patterns, EXPOSE="all", **run("tools.md", "DJANGO_MCP")["DJANGO_MCP"])
    assert set(tools()) == {"book_list", "book_retrieve"}


def test_a_view_takes_many_rows(mount, client, book):
    page = run("arguments.md", "def get_serializer", inside=IN_A_VIEWSET)
    mount(*routed(page["Books"], "books"), EXPOSE="all")
    rows = [{"title": title, "author": book.author_id, "year": 1826} for title in "AB"]
    assert [row["title"] for row in client.call_tool("post_books", {"body": rows}).data] == [*"AB"]


def test_pinned_tools_are_listed_beside_the_search(mount, client):
    mount(*routed(run("large-apis.md", "pinned=True")["OrderViewSet"], "orders"), CATALOG="search")
    listed = {tool["name"] for tool in client.list_tools()}
    assert listed > {"get_orders", "get_orders__id", "search_tools", "call_read_tool"}


def test_a_second_endpoint_has_tools_of_its_own(mount, reader):
    views = [path(at, view()) for at in ("api/reports/sales/", "api/other/")]
    mount(*run("transports.md", "reports = ", urlpatterns=views)["urlpatterns"], EXPOSE="all")
    assert list(Agent(reader, url="/reports/mcp/").list_tools()) == ["get_api_reports_sales"]


def test_resources(mount, client, book):
    page = run("resources-and-prompts.md", "library://rules")
    mount(*routed(page["BookViewSet"], "books"), path("rules/", page["rules"]))
    assert book.title in client.read_resource(f"book://{book.pk}")["contents"][0]["text"]
    [rules] = client.read_resource("library://rules")["contents"]
    assert (rules["mimeType"], rules["text"]) == ("text/markdown", "# House rules")


def test_a_prompt(mount, client, book):
    mount(path("review/<int:pk>/", run("resources-and-prompts.md", "class Tone")["review"]))
    [message] = client.get_prompt("review_book", {"id": str(book.pk), "tone": "blunt"})["messages"]
    assert message["content"]["text"] == "Write a blunt review of Frankenstein."


def test_completion(mount, client, book):
    mount(*routed(run("resources-and-prompts.md", "def book_ids")["BookViewSet"], "books"))
    params = {
        "ref": {"type": "ref/resource", "uri": "book://{id}"},
        "argument": {"name": "id", "value": str(book.pk)},
    }
    assert str(book.pk) in client.request("completion/complete", params)["completion"]["values"]


def test_several_content_blocks(mount, client):
    chart = run("interaction.md", "blocks.image", inside="def chart(request):", png=b"png")["chart"]
    mount(path("chart/", api_view()(chart)), EXPOSE="all")
    assert [block["type"] for block in client.call_tool("get_chart").content] == ["text", "image"]


@pytest.mark.django_db(transaction=True)
def test_progress(mount, client, books):
    mount(path("reindex/", run("interaction.md", "def reindex", index=Mock())["reindex"]))
    reports = []
    assert client.call_tool("post_reindex", progress=reports.append).status == 204
    assert {report["message"] for report in reports} == set(books)


def test_a_view_asks_before_it_writes(mount, client, reader):
    page = run("interaction.md", "class Pickup", Reservation=Mock())
    mount(path("reserve/<int:pk>/", page["reserve"]))
    result = client.call_tool("post_reserve__id", {"id": 4}, answers=[{"branch": "north"}])
    assert result.status == 201
    create = page["Reservation"].objects.create
    create.assert_called_once_with(book_id=4, reader=reader, branch="north")


def test_a_saved_or_deleted_book_is_announced(book, monkeypatch):
    uri, updated = f"book://{book.pk}", create_autospec(notify.resource_updated)
    monkeypatch.setattr(notify, "resource_updated", updated)
    announce = run("notifications.md", "def announce")["announce"]
    try:
        book.save()
        book.delete()
    finally:
        for signal in (post_save, post_delete):
            signal.disconnect(announce, sender=Book)
    assert [call.args for call in updated.call_args_list] == [(uri,), (uri,)]


def test_an_argument_is_repeated_in_a_header(mount, reader):
    mount(path("capacity/", run("transports.md", "def capacity")["capacity"]))
    call = {"name": "get_capacity", "arguments": {"region": "eu"}}
    reply = Agent(reader, headers={"Mcp-Param-Region": "us"}).rpc("tools/call", call)
    assert reply["error"]["code"] == -32020


def test_a_view_calls_tools_in_process(mount, reader, books):
    page = run("transports.md", "def assistant")
    mount(*routed(BookViewSet, "books"), path("assistant/", page["assistant"]))
    answer = Agent(reader).client.post("/assistant/", headers=token_header(reader))
    assert "Moon" in str(data_of(answer.json()["result"]))


def test_the_headers_hook(mount, client):
    reason = api_view()(lambda request: Response(request.headers["X-Change-Reason"]))
    hook = run("security.md", "def mcp_headers")["mcp_headers"]
    mount(path("reason/", reason), EXPOSE="all", HEADERS=hook)
    assert client.call_tool("get_reason").data == "MCP tool get_reason"


def test_each_call_is_recorded(client, reader):
    page = run("auditing.md", "def record_call", AgentAction=Mock())
    try:
        client.call_tool("book_list")
    finally:
        call_finished.disconnect(page["record_call"])
    create = page["AgentAction"].objects.create
    create.assert_called_once_with(user_id=reader.pk, name="book_list", status=200)


def test_the_examples_of_tests_pass(reader, book):
    run("testing.md", "def test_readers")["test_readers_cannot_delete_books"](reader, book)
    run("testing.md", "pytest.raises")


def test_the_explorer_can_be_moved(mount, admin_client):
    mount(*run("explorer.md", "urlpatterns")["urlpatterns"])
    assert admin_client.get("/internal/mcp/").status_code == 200
