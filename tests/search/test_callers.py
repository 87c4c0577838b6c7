import json

import pytest
from django.urls import path
from rest_framework.response import Response
from rest_framework.views import APIView

from django_mcp import Caller, Server, describe_route, get_context
from testproject.library.models import Loan
from tests.support.agent import Agent, data_of, error_of


def through(agent, caller, name, arguments=None, **params):
    return agent.call(caller, {"name": name, "arguments": arguments}, **params)


def test_a_caller_gives_the_result_of_the_tool_itself(library, agent, book):
    for arguments in ({"id": book.pk}, {"id": 0}, {"nonsense": 1}):
        direct = agent.call("book_retrieve", arguments)
        assert through(agent, "call_read_tool", "book_retrieve", arguments) == direct
        assert through(agent, "call_write_tool", "book_retrieve", arguments) == direct


def test_only_the_writing_caller_writes(library, agent, book):
    error = error_of(through(agent, "call_read_tool", "book_borrow", {"id": book.pk}))
    assert "call_write_tool" in error["error"]
    assert not Loan.objects.exists()
    data_of(through(agent, "call_write_tool", "book_borrow", {"id": book.pk}))
    assert Loan.objects.count() == 1


def test_the_read_only_mark_decides_what_is_a_read(mount, agent):
    class Odd(APIView):
        @describe_route(name="touch", read_only=False)
        def get(self, request):
            return Response({})

        @describe_route(name="query", read_only=True)
        def post(self, request):
            return Response({})

    mount(path("odd/", Odd.as_view()), CATALOG="search")
    assert "makes changes" in error_of(through(agent, "call_read_tool", "touch"))["error"]
    assert data_of(through(agent, "call_read_tool", "query")) == {}


def test_arguments_may_come_as_json_text(library, agent, book):
    result = through(agent, "call_read_tool", "book_retrieve", json.dumps({"id": book.pk}))
    assert data_of(result)["title"] == book.title


@pytest.mark.parametrize("as_sent", [dict, json.dumps])
def test_values_reach_the_tool_untouched(mount, agent, as_sent):
    @describe_route(name="echo")
    class Echo(APIView):
        def post(self, request):
            return Response(request.data)

    mount(path("echo/", Echo.as_view()), CATALOG="search")
    body = {"a": "null", "b": "1", "c": "{}", "d": None, "e": "", "f": [0, {"g": "[]"}]}
    assert data_of(through(agent, "call_write_tool", "echo", as_sent({"body": body}))) == body


@pytest.mark.parametrize("nothing", [None, "null", "", "{}", {}, []])
def test_no_arguments_may_be_said_in_many_ways(library, agent, books, nothing):
    assert data_of(through(agent, "call_read_tool", "book_list", nothing))["count"] == len(books)


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ({}, "name"),
        ({"name": 7}, "name"),
        ({"name": "book_list", "arguments": '{"year": '}, "object"),
        ({"name": "book_list", "arguments": [1]}, "object"),
        ({"name": "book_list", "year": 1818}, "inside 'arguments'"),
        ({"name": "book_lsit"}, "Did you mean 'book_list'? Use search_tools"),
        ({"name": "call_write_tool"}, "Call it directly"),
    ],
)
def test_a_mistake_is_answered_with_what_to_do(library, agent, arguments, advice):
    error = error_of(agent.call("call_read_tool", arguments))
    assert error["status"] == 400
    assert advice in error["error"]


def test_next_is_followed_through_the_caller(library, agent, books):
    titles, arguments = [], {"_fields": ["title"]}
    while arguments:
        page = data_of(through(agent, "call_read_tool", "book_list", arguments))
        titles += [row["title"] for row in page["results"]]
        arguments = page.get("_mcp", {}).get("next")
    assert sorted(titles) == sorted(books)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("search_tools", {"query": "books"}),
        ("describe_tool", {"name": "book_list"}),
        ("call_read_tool", {"name": "book_list"}),
        ("call_read_tool", {"name": "book_lsit"}),
    ],
)
def test_a_stranger_learns_nothing(library, db, name, arguments):
    stranger = Agent(headers={"Authorization": "Token wrong"})
    response = stranger.post("tools/call", {"name": name, "arguments": arguments})
    assert response.status_code == 401
    assert b"book" not in response.content


def test_progress_and_the_real_name_pass_through(mount, reader):
    @describe_route(name="slow", progress=True)
    class Slow(APIView):
        def post(self, request):
            get_context(request).progress(1, 2)
            return Response({"name": get_context(request).name})

    mount(path("slow/", Slow.as_view()), CATALOG="search")
    sent, caller = [], Caller.local(user=reader)
    result = Server().call_tool("call_write_tool", {"name": "slow"}, caller, send=sent.append)
    assert data_of(result) == {"name": "slow"}
    assert [note["params"]["progress"] for note in sent] == [1]


def test_confirmation_is_asked_through_the_caller(mount, reader):
    runs = []

    @describe_route(name="wipe", confirm=True)
    class Wipe(APIView):
        def delete(self, request):
            runs.append(request)
            return Response({})

    mount(path("wipe/", Wipe.as_view()), CATALOG="search")
    agent = Agent(reader, capabilities={"elicitation": {}})
    question = through(agent, "call_write_tool", "wipe")
    assert question["resultType"] == "input_required"
    assert runs == []
    [(key, request)] = question["inputRequests"].items()
    ticks = dict.fromkeys(request["params"]["requestedSchema"]["properties"], True)
    answer = {
        "requestState": question["requestState"],
        "inputResponses": {key: {"action": "accept", "content": ticks}},
    }
    data_of(through(agent, "call_write_tool", "wipe", **answer))
    assert len(runs) == 1


def test_next_leads_through_the_reading_caller_to_every_row_once(settings, agent, books):
    settings.DJANGO_MCP = {"CATALOG": "search", "MAX_RESULT_BYTES": 500}
    seen, calls, arguments = [], 0, {"_fields": ["id", "title", "author"]}
    while arguments is not None:
        result = through(agent, "call_read_tool", "book_list", arguments)
        assert len(result["content"][0]["text"].encode()) <= 500
        page = data_of(result)
        seen += [row["id"] for row in page["results"]]
        calls, arguments = calls + 1, page.get("_mcp", {}).get("next")
    assert calls > 2
    assert sorted(seen) == sorted(book.pk for book in books.values())
