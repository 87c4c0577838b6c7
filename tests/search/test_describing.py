import pytest
from django.urls import path
from jsonschema import Draft202012Validator
from rest_framework import serializers
from rest_framework.views import APIView

from django_mcp import Server, describe_route
from tests.search.shop import found, shop_urls
from tests.support.agent import data_of, error_of

TEXT, FLAG = {"type": "string"}, {"type": "boolean"}


@pytest.fixture
def serve(mount):
    """Serve one tool, "it", whose input schema is just this."""

    def serve(properties, required=(), **options):
        @describe_route(name="it", body={**object_of(properties), "required": list(required)})
        class View(APIView):
            def post(self, request): ...

        mount(path("it/", View.as_view()), CATALOG="search", **options)

    return serve


def object_of(properties):
    return {"type": "object", "properties": properties, "additionalProperties": False}


def described(agent, **arguments):
    return data_of(agent.call("describe_tool", {"name": "it", **arguments}))


def test_a_plain_tool_is_described_as_it_would_be_listed(library, agent):
    listed = next(tool for tool in Server().manifest()["tools"] if tool["name"] == "book_borrow")
    assert data_of(agent.call("describe_tool", {"name": "book_borrow"})) == listed


def test_a_family_of_lookups_is_one_entry(serve, agent):
    serve(
        {
            "name": TEXT,
            "name__icontains": TEXT,
            "name__iexact": TEXT,
            "name__isnull": {**FLAG, "description": "Name is null"},
            "name__n": {**TEXT, "description": "Leave these out"},
            "price__gte": TEXT,
            "price__lte": TEXT,
            "owner__email": TEXT,
            "name__key": TEXT,
        },
        required=["name__key"],
    )
    answer = described(agent)
    assert answer["inputSchema"]["properties"] == {
        "name": {
            **TEXT,
            "suffixes": {
                "__icontains __iexact": "same",
                "__isnull": FLAG,
                "__n": "same: Leave these out",
            },
        },
        "price__*": {"suffixes": {"__gte __lte": TEXT}},
        "owner__email": TEXT,
        "name__key": TEXT,
    }
    assert "suffixes" in answer["legend"]


def test_a_body_that_is_one_or_many_is_shown_once(serve, agent):
    one = object_of({"colour": TEXT})
    serve({"body": {"anyOf": [one, {"type": "array", "items": one}]}})
    body = described(agent)["inputSchema"]["properties"]["body"]
    assert body == {**one, "description": "One such object, or a list of them."}


def test_a_long_schema_says_each_shape_once_and_accepts_the_same(serve, agent):
    link = object_of({"id": {"type": "integer"}, "url": {**TEXT, "maxLength": 5}})
    maybe = {"anyOf": [link, {"type": "null"}]}
    properties = {f"plain{n}": link for n in range(10)}
    properties |= {f"told{n}": {**maybe, "description": f"Link {n}."} for n in range(10)}
    properties["choice"] = {"anyOf": [{**TEXT, "enum": ["a"]}, {"type": "null"}]}
    serve(properties, required=["plain0"])
    result = agent.call("describe_tool", {"name": "it"})
    assert result["content"][0]["text"].count("maxLength") <= 3
    schema = data_of(result)["inputSchema"]
    assert list(schema["properties"]) == list(properties)
    assert schema["properties"]["told7"]["description"] == "Link 7."
    Draft202012Validator.check_schema(schema)
    folded = Draft202012Validator(schema)
    whole = Draft202012Validator(Server().manifest()["tools"][0]["inputSchema"])
    for name in [*properties, "plain", "plain20"]:
        for value in (None, {"id": 1}, {"id": "x"}, {"url": "too long"}, {"other": 1}, "a", "b"):
            arguments = {"plain0": {}, name: value}
            assert folded.is_valid(arguments) == whole.is_valid(arguments), arguments


def test_a_long_schema_with_little_repetition_stays_json_schema(serve, agent):
    properties = {f"field_{n}": {**TEXT, "description": f"Story {n}. " * 20} for n in range(40)}
    serve(properties)
    assert described(agent)["inputSchema"]["properties"] == properties


def test_a_long_and_repetitive_schema_is_in_shorthand(serve, agent):
    flags = [f"flag{number}" for number in range(150)]
    serve(
        {
            **dict.fromkeys(flags, FLAG),
            "size": {"anyOf": [{"type": "integer", "minimum": 1}, {"type": "null"}]},
            "tags": {"type": "array", "items": {**TEXT, "maxLength": 9}, "description": "Labels."},
            "tags__isnull": FLAG,
            "code": {**TEXT, "pattern": "^a"},
            "owner": {"type": "object", "properties": {"name": TEXT}},
        }
    )
    answer = described(agent)
    assert answer["inputSchema"]["properties"] == {
        "size": "integer|null, minimum 1",
        "tags": {
            "type": "[string, maxLength 9]",
            "description": "Labels.",
            "suffixes": {"__isnull": "boolean"},
        },
        "code": {**TEXT, "pattern": "^a"},
        "owner": {"properties": {"name": "string"}},
    }
    assert answer["inputSchema"]["patternProperties"] == {f"^({'|'.join(flags)})$": "boolean"}
    assert "short for a schema" in answer["legend"]


def test_choices_and_descriptions_are_shortened_only_over_the_cap(serve, agent):
    zones = [f"Zone/{number}" for number in range(500)]
    properties = {"zone": {**TEXT, "enum": zones}, "story": {**TEXT, "description": "Long. " * 500}}
    serve(properties)
    whole = described(agent)["inputSchema"]["properties"]
    assert whole["zone"]["enum"] == zones
    assert whole["story"]["description"].count("Long.") == 500
    serve(properties, MAX_RESULT_BYTES=1500)
    result = agent.call("describe_tool", {"name": "it"})
    assert len(result["content"][0]["text"].encode()) <= 1500
    shortened = data_of(result)["inputSchema"]["properties"]
    assert shortened["zone"] == {**TEXT, "examples": zones[:20]}
    assert shortened["story"]["description"].endswith("…")
    assert "shortened" in data_of(result)["_mcp"]["note"]


def test_no_name_is_lost_under_any_cap(serve, agent):
    names = [f"argument_{number}" for number in range(200)]
    serve({"box": object_of(dict.fromkeys(names, TEXT))}, MAX_RESULT_BYTES=500)
    seen, arguments = [], {"name": "it"}
    while arguments:
        result = agent.call("describe_tool", arguments)
        assert len(result["content"][0]["text"].encode()) <= 500
        seen += data_of(result)["arguments"]
        arguments = data_of(result)["_mcp"].get("next")
    assert seen == ["box", *(f"box.{name}" for name in names)]


def test_arguments_may_have_the_names_of_schema_keywords(serve, agent):
    properties = dict.fromkeys(["description", "properties", "items", "enum", "suffixes"], TEXT)
    serve(properties)
    assert described(agent)["inputSchema"]["properties"] == properties


def test_the_output_schema_is_the_first_thing_to_go(mount, agent):
    fields = {f"field_{n}": serializers.CharField(help_text=f"Number {n}.") for n in range(40)}

    @describe_route(name="it", output=type("Wide", (serializers.Serializer,), fields))
    class View(APIView):
        def get(self, request): ...

    mount(path("it/", View.as_view()), CATALOG="search")
    whole = described(agent)
    assert "outputSchema" in whole
    mount(path("it/", View.as_view()), CATALOG="search", MAX_RESULT_BYTES=1000)
    assert described(agent)["_mcp"] == {"omitted": ["outputSchema"]}
    assert described(agent)["inputSchema"] == whole["inputSchema"]


def test_an_unknown_tool_points_to_the_search(library, agent):
    error = error_of(agent.call("describe_tool", {"name": "book_lists"}))["error"]
    assert "'book_list'" in error
    assert "search_tools" in error


def test_a_tool_whose_schema_fails_says_so_and_costs_no_other(mount, agent):
    class Broken(serializers.Serializer):
        def get_fields(self):
            raise RuntimeError("secret")

    @describe_route(name="it", body=Broken)
    class View(APIView):
        def post(self, request): ...

    mount(path("it/", View.as_view()), shop_urls(), EXPOSE="all")
    for tool in ("describe_tool", "call_write_tool"):
        assert error_of(agent.call(tool, {"name": "it"})) == {
            "status": 500,
            "error": "it is out of order. The server's log has the cause.",
        }
    assert found(agent, "taxes")[0] == "get_api_taxes"
