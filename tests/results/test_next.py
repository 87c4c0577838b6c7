"""`_mcp.next`: the arguments of the call for the next page."""

import pytest
from rest_framework import serializers
from rest_framework.response import Response

from tests.results import listings
from tests.results.listings import listing, numbered
from tests.results.reading import follow, ids_from, report_of
from tests.support.agent import Agent, data_of


class Paging(serializers.Serializer):
    page = serializers.IntegerField(required=False)
    cursor = serializers.CharField(required=False)
    tag = serializers.ListField(child=serializers.IntegerField(), required=False)


@pytest.mark.parametrize(
    ("paginator", "turn"),
    [
        (listings.Numbered, {"page": 2}),
        (listings.Limited, {"limit": 7, "offset": 7}),
        (listings.Cursored, {"cursor": "cD0xMw=="}),
        (listings.Linked, {"page": 2}),
        (listings.Unlinked, {"page": 2}),
        (listings.Wrapped, {"page": 2}),
    ],
)
def test_a_whole_page_leads_to_the_next_with_filters_and_fields(serve, agent, paginator, turn):
    serve(listing(numbered(20), paginator))
    arguments = {"parity": 1, "_fields": ["id"]}

    first, last = (data for _, data in follow(agent, arguments))

    assert first["_mcp"] == {"next": arguments | turn}
    assert "_mcp" not in last


def test_the_cap_can_be_lifted(serve, agent):
    serve(listing(numbered(8, 50_000)), None)

    data = data_of(agent.call("it"))

    assert data["results"] == numbered(7, 50_000)
    assert data["_mcp"] == {"next": {"page": 2}}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"parity": 0}, {"parity": 0, "page": 2}),
        ('{"parity": 0}', {"parity": 0, "page": 2}),
        (None, {"page": 2}),
    ],
)
def test_nested_arguments_stay_nested(serve, agent, query, expected):
    serve(listing(numbered(20)), arguments="nested")

    assert data_of(agent.call("it", {"query": query}))["_mcp"]["next"] == {"query": expected}


@pytest.mark.parametrize("revision", ["2024-11-05", "2025-03-26"])
def test_old_revisions_find_it_in_the_text(serve, reader, revision):
    serve(listing(numbered(20, 200)), 1000)
    agent = Agent(reader, revision=revision)

    assert "structuredContent" not in agent.call("it")
    assert ids_from(agent, cap=1000) == list(range(20))


def test_a_real_queryset_is_walked_once(agent, books, settings):
    settings.DJANGO_MCP = {"MAX_RESULT_BYTES": 700}
    titles, arguments = [], {"ordering": "title"}

    while arguments:
        data = data_of(agent.call("book_list", arguments))
        titles += [row["title"] for row in data["results"]]
        arguments = report_of(data).get("next")

    assert sorted(titles) == sorted(books)


@pytest.mark.parametrize(
    ("envelope", "expected"),
    [
        ({"next": "https://proxy.example/v1/it/?page=2"}, {"page": 2}),
        ({"next": "?page=2&utm=x&format=csv&_offset_x=&_fields=id"}, {"page": 2}),
        ({"next": "?page=2&tag=1&tag=2"}, {"page": 2, "tag": [1, 2]}),
        ({"links": {"next": {"href": "/it/?cursor=a%2Bb"}}}, {"cursor": "a+b"}),
        ({"next": 2}, {"page": 2}),
        ({"meta": {"next_cursor": "abc"}}, {"cursor": "abc"}),
        ({"page": 1, "total_pages": 2}, {"page": 2}),
        ({"has_more": True}, {"page": 2}),
        ({"page": 2, "total_pages": 2}, None),
        ({"next": None, "count": 99}, None),
        ({"total": 1}, None),
    ],
)
def test_envelopes_of_other_makes(answer, agent, envelope, expected):
    answer({"items": [{"id": 1}], **envelope}, query=Paging)

    assert report_of(data_of(agent.call("it"))).get("next") == expected


@pytest.mark.parametrize("names", [("page", "page_size"), ("offset", "limit")])
@pytest.mark.parametrize("total", [3, 10, 14, 20, 21])
def test_an_envelope_with_only_a_total_is_counted_through(answer, agent, names, total):
    def respond(request):
        start = int(request.GET.get("offset", 10 * (int(request.GET.get("page", 1)) - 1)))
        assert start < total
        return Response({"total": total, "tasks": numbered(total)[start : start + 10]})

    answer(respond, query={"type": "object", "properties": {n: {"type": "integer"} for n in names}})

    assert ids_from(agent) == list(range(total))


@pytest.mark.parametrize(
    ("link", "reason"),
    [
        ("/it/?after=9", "after"),
        ("/it/?after=9&tag=1", "after"),
        ("/it/?q=9", "q"),
        ("/admin/users/?page=2", "another path"),
        ("http://[broken/?page=2", "another path"),
    ],
)
def test_a_page_that_the_tool_cannot_ask_for_is_said_to_exist(answer, agent, link, reason):
    answer({"next": link, "results": [{"id": 1}]}, query=Paging)

    report = data_of(agent.call("it"))["_mcp"]

    assert "next" not in report
    assert "cannot ask for the next page" in report["note"]
    assert reason in report["note"]


def test_a_link_to_the_same_page_ends_the_walk(answer, agent):
    answer({"next": "/it/?page=2", "results": []}, query=Paging)

    assert [arguments for arguments, _ in follow(agent)] == [{}, {"page": 2}]


@pytest.mark.parametrize(
    "detail",
    [
        {"id": 1, "next": "/it/?page=2", "results": [{"score": 1}]},
        {"name": "basket", "total": 30, "items": [{"price": 30}]},
    ],
)
def test_an_object_that_contains_a_list_has_no_next_page(answer, agent, detail):
    answer(detail, query=Paging)

    assert data_of(agent.call("it")) == detail


def test_a_write_never_leads_to_another(answer, agent):
    page = {"next": "/it/?page=2", "results": [{"id": 1}]}
    answer(page, method="post", query=Paging)

    assert data_of(agent.call("it")) == page
