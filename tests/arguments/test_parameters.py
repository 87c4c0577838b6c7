"""Paths, queries and headers: checked, mended, and never anything but text."""

from urllib.parse import quote

import pytest
from django.core.exceptions import ImproperlyConfigured
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import viewsets
from rest_framework.decorators import action
from rest_framework.response import Response
from rest_framework.routers import DefaultRouter
from rest_framework.views import APIView

from django_mcp import describe_route
from tests.arguments.twins import echo, refusal
from tests.support.agent import Agent, data_of, error_of

PARAMETERS = [
    OpenApiParameter("text"),
    OpenApiParameter("count", int),
    OpenApiParameter("price", OpenApiTypes.NUMBER),
    OpenApiParameter("flag", bool),
    OpenApiParameter("day", OpenApiTypes.DATE),
    OpenApiParameter("owner", OpenApiTypes.UUID),
    OpenApiParameter("size", enum=["s", "m"]),
    OpenApiParameter("ids", int, many=True),
    OpenApiParameter("words", many=True, style="form", explode=False),
    OpenApiParameter("pipes", int, many=True, style="pipeDelimited", explode=False),
    OpenApiParameter("where", OpenApiTypes.OBJECT, style="deepObject"),
]
AWKWARD = ["a b", "100%", "%2F", "é", "日本", "a?b=1", "#", "a&b=c", "a+b", "a;b", "'\"<>\\"]


@pytest.fixture
def read(serve):
    serve(echo(parameters=PARAMETERS))


@pytest.fixture
def write(serve):
    serve(echo("delete", parameters=PARAMETERS, request=None))


@pytest.mark.parametrize(
    ("arguments", "query"),
    [
        ({"flag": True}, "flag=true"),
        ({"flag": False, "count": 0}, "flag=false&count=0"),
        ({"flag": "false"}, "flag=false"),
        ({"flag": "True"}, "flag=true"),
        ({"flag": "TRUE"}, "flag=true"),
        ({"flag": 0}, "flag=false"),
        ({"count": "02"}, "count=02"),
        ({"count": "5"}, "count=5"),
        ({"count": 5.0}, "count=5"),
        ({"count": "5.0"}, "count=5"),
        ({"price": "123456789012345678.91"}, "price=123456789012345678.91"),
        ({"text": 5}, "text=5"),
        ({"text": "[1]"}, "text=[1]"),
        ({"text": "null"}, "text=null"),
        ({"owner": "null"}, "owner=null"),
        ({"ids": [1, "2"]}, "ids=1&ids=2"),
        ({"ids": "[1, 2]"}, "ids=1&ids=2"),
        ({"ids": 1}, "ids=1"),
        ({"ids": "1"}, "ids=1"),
        ({"words": ["a", 2]}, "words=a,2"),
        ({"words": "a,b"}, "words=a,b"),
        ({"pipes": [1, 2]}, "pipes=1|2"),
        ({"where": {"a": 1, "b&c": True}}, "where[a]=1&where[b%26c]=true"),
        ({"where": '{"a": "x"}'}, "where[a]=x"),
    ],
)
def test_a_value_makes_the_query_that_was_meant(read, agent, http, arguments, query):
    assert data_of(agent.call("it", arguments)) == http.get(f"/it/?{query}").json()


BLANKS = [
    *({key: blank} for key in ("text", "count", "ids", "size") for blank in (None, "")),
    *({key: "null"} for key in ("count", "flag", "ids", "day", "size")),
]


@pytest.mark.parametrize("arguments", BLANKS)
def test_a_blank_is_left_out_of_a_read(read, agent, arguments):
    assert data_of(agent.call("it", arguments))["query"] == {}


@pytest.mark.parametrize("arguments", [*BLANKS, {"text": " "}, {"words": ["a", " "]}])
def test_a_blank_filter_stops_a_write(write, agent, arguments):
    assert "an empty filter matches every row" in refusal(agent.call("it", arguments))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"ids": []}, "'ids' is empty"),
        ({"ids": "[]"}, "'ids' is empty"),
        ({"ids": [None]}, "'ids' is empty"),
        ({"words": ","}, "'words' is empty"),
        ({"where": {}}, "'where' is empty"),
        ({"where": {"a": None}}, "'where' is empty"),
        ({"count": "five"}, "'count' must be of type integer, not string"),
        ({"count": 1.5}, "'count' must be of type integer, not number"),
        ({"count": True}, "'count' must be of type integer, not boolean"),
        ({"price": "1e-9999999999999999999"}, "'price' must be of type number"),
        ({"text": ["a", "b"]}, "'text' must be of type string, not array"),
        ({"ids": [1, "x"]}, "Each item of 'ids' must be of type integer"),
        ({"size": "xl"}, "'xl' is not one of"),
        ({"words": ["a,b"]}, "No item of 'words' can hold ','"),
        ({"format": "api"}, "Unknown argument 'format'"),
    ],
)
def test_a_value_that_no_query_could_carry_is_refused(read, agent, arguments, message):
    assert message in refusal(agent.call("it", arguments))


@pytest.mark.parametrize("arguments", [{}, {"q": None}, {"q": ""}])
def test_a_required_parameter_cannot_be_left_out(serve, agent, arguments):
    serve(echo(parameters=[OpenApiParameter("q", required=True)]))
    assert "'q' is required" in refusal(agent.call("it", arguments))


@pytest.mark.parametrize("text", [*AWKWARD, "a\r\nb", " a "])
def test_text_stays_one_value_in_a_query(read, agent, text):
    assert data_of(agent.call("it", {"text": text}))["query"] == {"text": [text]}


@pytest.mark.parametrize("text", AWKWARD)
def test_text_stays_one_value_in_a_path(serve, agent, http, text):
    serve(echo(), "it/<name>/")
    data = data_of(agent.call("it", {"name": text}))
    assert data == http.get(f"/it/{quote(text, safe='')}/").json()
    assert data["path"] == {"name": text}


@pytest.mark.parametrize(
    ("route", "given", "arrives"),
    [("it/<x>/", 5, "5"), ("it/<int:x>/", "5", 5), ("it/<path:x>", "a/b c/d", "a/b c/d")],
)
def test_a_path_value_arrives_as_its_converter_makes_it(serve, agent, route, given, arrives):
    serve(echo(), route)
    assert data_of(agent.call("it", {"x": given}))["path"] == {"x": arrives}


def test_a_list_in_a_path_loses_no_item(serve, agent):
    serve(echo(parameters=[OpenApiParameter("x", int, "path", many=True)]), "it/<x>/")
    assert data_of(agent.call("it", {"x": [1, 2]}))["path"] == {"x": "1,2"}


@pytest.mark.parametrize("tool", ["user_retrieve", "user_destroy"])
@pytest.mark.parametrize("value", ["me", "1/secret", "1.json", "..", ".", "a?b=1", "#", "", "a\n"])
def test_a_path_value_reaches_no_other_view(mount, agent, tool, value):
    reached = []

    @describe_route(prefix="user")
    class Users(viewsets.ViewSet):
        def retrieve(self, request, **kwargs):
            reached.append(kwargs)
            return Response({}, status=404)

        destroy = retrieve

        @action(detail=False, methods=["get", "delete"])
        def me(self, request, **kwargs):
            reached.append("me")

        @action(detail=True, methods=["get", "delete"])
        def secret(self, request, **kwargs):
            reached.append("secret")

    router = DefaultRouter()
    router.register("users", Users, "user")
    mount(*router.urls)
    status = error_of(agent.call(tool, {"id": value}))["status"]
    assert (status, reached) in [(400, []), (404, [{"pk": value}])]


class Headers(APIView):
    @extend_schema(
        parameters=[OpenApiParameter(name, location="header") for name in ("X-Mood", "X-Other")],
        responses=None,
    )
    def get(self, request):
        return Response({"mood": request.headers.get("X-Mood")})


def test_only_a_header_that_is_named_can_be_set(serve, agent):
    serve(Headers, headers=["X-Mood"])
    assert data_of(agent.call("it", {"X-Mood": "calm"})) == {"mood": "calm"}
    assert data_of(agent.call("it", {"X-Mood": None})) == {"mood": None}
    assert "Unknown argument" in refusal(agent.call("it", {"X-Other": "x"}))


@pytest.mark.parametrize("text", ["a\r\nX-Other: b", "a\n", "\x00"])
def test_a_header_cannot_be_split(serve, agent, text):
    serve(Headers, headers=["X-Mood"])
    assert "control characters" in refusal(agent.call("it", {"X-Mood": text}))


def test_an_argument_cannot_replace_a_header_that_the_caller_sent(serve, reader):
    serve(Headers, headers=["X-Mood"])
    agent = Agent(reader, headers={"x-mood": "mine"})
    assert data_of(agent.call("it")) == {"mood": "mine"}
    assert "sends X-Mood itself" in refusal(agent.call("it", {"X-Mood": "other"}))


@pytest.mark.parametrize("name", ["Authorization", "cookie", "Host", "X-Forwarded-For"])
def test_a_header_that_says_who_is_calling_cannot_be_named(serve, name):
    with pytest.raises(ImproperlyConfigured, match=name):
        serve(Headers, headers=[name])
