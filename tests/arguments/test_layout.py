"""Where arguments go: flat, nested, and when names clash."""

import re

import pytest
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers

from tests.arguments.twins import Papers, assert_twins, echo, refusal, serializer_of
from tests.support.agent import data_of


def text_fields(*names):
    return serializer_of(**{name: serializers.CharField(required=False) for name in names})


def without_scan(paper):
    return {key: value for key, value in paper.items() if key != "scan"}


def keys_of(agent, name="it"):
    return list(agent.list_tools()[name]["inputSchema"]["properties"])


@pytest.fixture
def everywhere():
    return echo("post", parameters=[OpenApiParameter("mode")], request=text_fields("title"))


def test_flat_arguments_are_path_then_query_then_body(serve, agent, http, everywhere):
    serve(everywhere, "it/<int:pk>/")
    assert keys_of(agent) == ["id", "mode", "title"]
    expected = http.post("/it/3/?mode=m", {"title": "t"}, format="json").json()
    assert data_of(agent.call("it", {"id": 3, "mode": "m", "title": "t"})) == expected


@pytest.mark.parametrize("query", [{"mode": "m"}, '{"mode": "m"}'])
def test_nested_arguments_have_a_key_for_each_part(serve, agent, http, everywhere, query):
    serve(everywhere, "it/<int:pk>/", arguments="nested")
    assert keys_of(agent) == ["params", "query", "body"]
    result = agent.call("it", {"params": {"id": 3}, "query": query, "body": {"title": "t"}})
    assert data_of(result) == http.post("/it/3/?mode=m", {"title": "t"}, format="json").json()


@pytest.mark.parametrize("blank", [None, "null", "", {}])
def test_a_blank_group_is_left_out(serve, agent, everywhere, blank):
    serve(everywhere, arguments="nested")
    assert data_of(agent.call("it", {"query": blank}))["query"] == {}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "'id' is required."),
        ({"id": 3}, "Unknown argument 'id'. Put it inside 'params'."),
        ({"params": [3]}, "'params' must be an object."),
        (
            {"params": {"id": 3}, "query": {"mdoe": 1}},
            "Unknown argument 'mdoe'. Did you mean 'mode'?",
        ),
    ],
)
def test_nested_arguments_in_the_wrong_place_are_named(
    serve, agent, everywhere, arguments, message
):
    serve(everywhere, "it/<int:pk>/", arguments="nested")
    assert refusal(agent.call("it", arguments)) == message


def test_the_setting_nests_every_tool(register, agent, paper):
    register(Papers, ARGUMENTS="nested")
    arguments = {"params": {"id": paper.pk}, "_fields": ["title"]}
    assert data_of(agent.call("paper_retrieve", arguments)) == {"title": "Alpha"}


def test_a_row_can_be_renamed_by_the_field_that_finds_it(register, agent, http, paper):
    register(type("ByCode", (Papers,), {"lookup_field": "code"}))
    data = assert_twins(
        lambda: agent.call("paper_partial_update", {"code": "a", "body": {"code": "b"}}),
        lambda: http.patch("/papers/a/", {"code": "b"}, format="json"),
    )
    assert data["code"] == "b"
    misplaced = agent.call("paper_partial_update", {"code": "b", "title": "x"})
    assert "Put it inside 'body'" in refusal(misplaced)
    assert "goes whole under 'body'" in refusal(agent.call("paper_update", data))
    assert data_of(agent.call("paper_update", {"code": "b", "body": without_scan(data)})) == data


def test_one_name_in_all_three_places_loses_no_value(serve, agent):
    serve(echo("post", parameters=[OpenApiParameter("x")], request=text_fields("x")), "it/<x>/")
    result = agent.call("it", {"x": "p", "query": {"x": "q"}, "body": {"x": "b"}})
    assert data_of(result) == {"path": {"x": "p"}, "query": {"x": ["q"]}, "body": {"x": "b"}}


def test_a_box_that_clashes_in_its_turn_is_boxed_too(serve, agent):
    view = echo("post", parameters=[OpenApiParameter("body")], request=text_fields("x"))
    serve(view, "it/<x>/")
    result = agent.call("it", {"x": "p", "query": {"body": "q"}, "body": {"x": "b"}})
    assert data_of(result) == {"path": {"x": "p"}, "query": {"body": ["q"]}, "body": {"x": "b"}}


def test_a_path_parameter_called_body_keeps_its_name(serve, agent):
    serve(echo("post"), "it/<body>/")
    result = data_of(agent.call("it", {"body": "p", "body_": [1]}))
    assert (result["path"], result["body"]) == ({"body": "p"}, [1])


def test_fields_called_body_and_query_stay_fields(serve, agent):
    serve(echo("post", request=text_fields("body", "query")))
    fields = {"body": "[1]", "query": "{}"}
    assert data_of(agent.call("it", fields))["body"] == fields


def test_a_filter_called_like_our_own_argument_is_kept_apart(serve, agent):
    serve(echo(parameters=[OpenApiParameter("_fields")]))
    result = agent.call("it", {"query": {"_fields": "a"}, "_fields": ["query"]})
    assert data_of(result) == {"query": {"_fields": ["a"]}}


def test_a_get_that_writes_cannot_be_asked_to_go_on(serve, agent):
    serve(echo(), read_only=False)
    assert keys_of(agent) == ["_fields"]
    assert "Unknown argument '_offset'" in refusal(agent.call("it", {"_offset": 1}))


@pytest.mark.parametrize("body", [{"any": {"thing": [1, None]}}, [1, "2"]])
def test_an_undeclared_body_goes_whole(serve, agent, body):
    serve(echo("post"))
    assert data_of(agent.call("it", {"body": body}))["body"] == body
    assert "goes whole under 'body'" in refusal(agent.call("it", {"any": 1}))


def test_a_route_declared_to_have_no_body_takes_none(serve, agent):
    serve(echo("post", request=None))
    assert refusal(agent.call("it", {"body": {}})) == "Unknown argument 'body'. There are none."


def test_the_body_of_a_delete_goes_under_body(serve, agent, http):
    serve(echo("delete", request=text_fields("reason")))
    expected = http.delete("/it/", {"reason": "old"}, format="json").json()
    assert data_of(agent.call("it", {"body": {"reason": "old"}})) == expected


@pytest.mark.parametrize("name", ["page[size]", "k" * 70, "größe", "日本"])
def test_an_awkward_name_has_a_portable_key_and_arrives_as_it_is(serve, agent, name):
    serve(echo(parameters=[OpenApiParameter(name), OpenApiParameter("page_size")]))
    (key,) = set(keys_of(agent)) - {"page_size", "_fields", "_offset"}
    assert re.fullmatch(r"[A-Za-z0-9_.-]{1,64}", key)
    result = agent.call("it", {key: "1", "page_size": "2"})
    assert data_of(result)["query"] == {name: ["1"], "page_size": ["2"]}


def test_an_awkward_field_answers_to_either_spelling_but_not_both(serve, agent):
    serve(echo("post", request=text_fields("@type")))
    for key in ("type", "@type"):
        assert data_of(agent.call("it", {key: "x"}))["body"] == {"@type": "x"}
    assert "given twice" in refusal(agent.call("it", {"type": "x", "@type": "y"}))
