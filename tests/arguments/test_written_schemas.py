"""JSON Schemas given to describe_route, behind which there may be no serializer."""

import pytest
from rest_framework import generics

from testproject.library.models import Book
from testproject.library.serializers import BookSerializer
from tests.arguments.twins import BYTES, echo, file, refusal
from tests.support.agent import data_of

SCHEMA = {
    "type": "object",
    "properties": {
        "code": {"type": "string", "pattern": "^[a-z]+$"},
        "count": {"$ref": "#/$defs/count"},
        "tags": {"type": "array", "items": {"type": "string"}, "uniqueItems": True},
        "step": {"type": "number", "multipleOf": 0.5},
    },
    "required": ["code"],
    "dependentRequired": {"step": ["count"]},
    "$defs": {"count": {"type": "integer", "minimum": 1}},
}


@pytest.fixture(params=["query", "body"])
def place(request, serve):
    serve(echo("get" if request.param == "query" else "post"), **{request.param: SCHEMA})
    return request.param


def test_it_is_published_as_written(agent, place):
    assert agent.list_tools()["it"]["inputSchema"] == SCHEMA


def test_values_are_mended_and_sent(agent, place):
    sent = data_of(agent.call("it", {"code": "a", "count": "2", "tags": '["x", "y"]'}))[place]
    as_query = {"code": ["a"], "count": ["2"], "tags": ["x", "y"]}
    assert sent == (as_query if place == "query" else {"code": "a", "count": 2, "tags": ["x", "y"]})


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({}, "code"),
        ({"code": "A"}, "code"),
        ({"code": "a", "count": 0}, "count"),
        ({"code": "a", "tags": ["x", "x"]}, "tags"),
        ({"code": "a", "tags": [["x"]]}, "tags"),
        ({"code": "a", "step": 0.5}, "count"),
        ({"code": "a", "count": 1, "step": 10**400}, "too many digits"),
        ({"coed": "a"}, "'coed'. Did you mean 'code'?"),
        ({"code": "a", "cuont": 1}, "'cuont'. Did you mean 'count'?"),
    ],
)
def test_every_constraint_is_enforced(agent, place, arguments, named):
    assert named in refusal(agent.call("it", arguments))


def test_beside_a_path_parameter_its_keys_are_still_flat_and_checked(serve, agent):
    serve(echo("post"), "it/<int:pk>/", body=SCHEMA)
    assert data_of(agent.call("it", {"id": 1, "code": "a"}))["body"] == {"code": "a"}
    assert "code" in refusal(agent.call("it", {"id": 1, "code": "A"}))


@pytest.mark.parametrize(("route", "path"), [("it/", {}), ("it/<int:pk>/", {"id": 1})])
def test_an_open_query_takes_any_key_but_the_format(serve, agent, route, path):
    serve(echo(), route, query={"type": "object", "additionalProperties": {"type": "string"}})
    assert data_of(agent.call("it", {**path, "a&b": "c"}))["query"] == {"a&b": ["c"]}
    assert "'n'" in refusal(agent.call("it", {**path, "n": 1}))
    assert "Unknown argument 'format'" in refusal(agent.call("it", {**path, "format": "api"}))


def test_an_open_body_takes_any_key(serve, agent):
    serve(echo("post"), body={**SCHEMA, "additionalProperties": True})
    assert data_of(agent.call("it", {"code": "a", "x": [1]}))["body"] == {"code": "a", "x": [1]}


def test_a_union_at_the_root_is_judged_whole(serve, agent):
    arms = [{"properties": {key: {"type": "integer"}}, "required": [key]} for key in "ab"]
    serve(echo("post"), body={"type": "object", "oneOf": arms})
    assert data_of(agent.call("it", {"b": 1}))["body"] == {"b": 1}
    assert "The body" in refusal(agent.call("it", {"a": 1, "b": 1}))


def test_a_list_goes_under_body(serve, agent):
    serve(echo("post"), body={"type": "array", "items": {"type": "integer"}, "maxItems": 2})
    assert data_of(agent.call("it", {"body": ["1", 2]}))["body"] == [1, 2]
    assert "too long" in refusal(agent.call("it", {"body": [1, 2, 3]}))
    assert "[1]" in refusal(agent.call("it", {"body": [1, "x"]}))


def test_a_paginator_works_beside_a_closed_query(serve, agent, books):
    attributes = {"queryset": Book.objects.all(), "serializer_class": BookSerializer}
    query = {**SCHEMA, "additionalProperties": False}
    serve(type("Books", (generics.ListAPIView,), attributes), query=query)
    assert len(data_of(agent.call("it", {"code": "a", "page": 2}))["results"]) == len(books) - 10


def test_a_binary_string_is_a_file_and_its_neighbours_are_still_checked(serve, agent):
    scan = {"type": "string", "format": "binary"}
    serve(echo("post"), body={**SCHEMA, "properties": {**SCHEMA["properties"], "scan": scan}})
    published = agent.list_tools()["it"]["inputSchema"]["properties"]["scan"]
    assert "content_base64" in published["properties"]
    body = data_of(agent.call("it", {"code": "a", "scan": file()}))["body"]
    assert body["scan"][0]["hex"] == BYTES.hex()
    assert "code" in refusal(agent.call("it", {"code": "A", "scan": file()}))


@pytest.mark.parametrize(
    ("member", "given", "meant"),
    [
        (True, "5", "5"),
        ({"type": "object", "additionalProperties": True}, '{"a": "5"}', {"a": "5"}),
        ({"type": "array", "items": True}, '["5"]', ["5"]),
        ({"$ref": "#/$defs/either/anyOf/1"}, "5", 5),
    ],
)
def test_any_way_to_write_a_member_is_understood(serve, agent, member, given, meant):
    definitions = {"either": {"anyOf": [{"type": "string"}, {"type": "integer"}]}}
    serve(echo("post"), body={"type": "object", "properties": {"a": member}, "$defs": definitions})
    assert data_of(agent.call("it", {"a": given}))["body"] == {"a": meant}
