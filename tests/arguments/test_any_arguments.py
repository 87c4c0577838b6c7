"""Whatever JSON a model sends, it gets a result or a 400, and clean values arrive unchanged."""

import pytest
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter
from hypothesis import given, settings
from hypothesis import strategies as st
from rest_framework import serializers
from rest_framework.parsers import FileUploadParser, FormParser, MultiPartParser

from tests.arguments.twins import echo, file, outcome_of_call, serializer_of
from tests.support.agent import data_of

seeded = settings(max_examples=60, derandomize=True, database=None, deadline=None)

TEXT = st.text(max_size=8)
PRINTABLE = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=8)
TRICKY = st.sampled_from(["", "null", "[]", "[1]", "{}", '{"n": 1}', "1e999", "1.5", "..", file()])
SCALARS = st.none() | st.booleans() | st.integers() | st.floats(-1e300, 1e300) | TEXT
INNER_KEYS = st.sampled_from(["n", "scan", "filename", "content_base64"]) | TEXT


def json_values(scalars):
    return st.recursive(
        scalars,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(INNER_KEYS, inner, max_size=3),
        max_leaves=5,
    )


Part = serializer_of("Part", n=serializers.IntegerField(), scan=serializers.FileField())
FIELDS = {
    "text": serializers.CharField(required=False),
    "number": serializers.FloatField(required=False),
    "flag": serializers.BooleanField(required=False),
    "scan": serializers.FileField(required=False),
    "numbers": serializers.ListField(child=serializers.IntegerField(), required=False),
    "mapping": serializers.DictField(default=dict),
    "json": serializers.JSONField(required=False),
    "part": Part(required=False),
    "parts": Part(many=True, required=False),
}
PARAMETERS = [
    OpenApiParameter("q"),
    OpenApiParameter("step", {"type": "number", "multipleOf": 0.5}),
    OpenApiParameter("ids", int, many=True),
    OpenApiParameter("words", many=True, style="form", explode=False),
    OpenApiParameter("where", OpenApiTypes.OBJECT, style="deepObject"),
    OpenApiParameter("blob", OpenApiTypes.BINARY),
]
DECLARED = {"parameters": PARAMETERS, "request": serializer_of(**FIELDS)}
WRITTEN = {"type": "object", "properties": {"numbers": {"type": "array", "uniqueItems": True}}}
READ_KEYS = [*(parameter.name for parameter in PARAMETERS), "X-Mood", "_fields", "_offset"]
TOOLS = {
    "read": (echo(parameters=PARAMETERS), {"headers": ["X-Mood"]}, READ_KEYS),
    "flat": (echo("post", **DECLARED), {}, [*FIELDS, "body", "q"]),
    "nested": (echo("patch", **DECLARED), {"arguments": "nested"}, ["params", "query", "body"]),
    "undeclared": (echo("post"), {}, ["body"]),
    "written": (echo("post"), {"body": WRITTEN}, ["numbers", "body"]),
    "open query": (
        echo(),
        {"query": {"type": "object", "additionalProperties": True}},
        ["format", "a"],
    ),
    **{
        parser.__name__: (
            echo("put", attributes={"parser_classes": [parser]}, **DECLARED),
            {},
            [*FIELDS, "body"],
        )
        for parser in (FormParser, MultiPartParser, FileUploadParser)
    },
}


@pytest.mark.parametrize("kind", TOOLS)
def test_any_arguments_give_a_result_or_a_400(serve, agent, kind):
    view, marks, keys = TOOLS[kind]
    serve(view, **marks)
    statuses = set()

    @seeded
    @given(
        st.dictionaries(st.sampled_from([*keys, "x"]), json_values(TRICKY | SCALARS), max_size=3)
    )
    def check(arguments):
        statuses.add(status := outcome_of_call(agent.call("it", arguments))[0])
        assert status in (None, 400)

    check()
    assert statuses == {None, 400}


def test_any_text_arrives_unchanged_in_a_path_a_query_and_a_body(serve, agent):
    serve(echo("post", **DECLARED), "it/<name>/")

    @seeded
    @given(PRINTABLE.filter(lambda t: "/" not in t and t.strip(".")), TEXT, json_values(SCALARS))
    def check(name, text, value):
        body = {"text": text, "json": value, "mapping": {text: value}}
        data = data_of(agent.call("it", {"name": name, "q": name + text, **body}))
        assert data == {"path": {"name": name}, "query": {"q": [name + text]}, "body": body}

    check()


def test_any_file_and_text_arrive_unchanged_in_a_form(serve, agent):
    serve(echo("patch", request=serializer_of(scan=FIELDS["scan"], text=FIELDS["text"])))
    # Django itself strips folders and HTML entities from a name.
    names = PRINTABLE.filter(lambda name: name.strip(".") and not set(name) & set("/\\&"))

    @seeded
    @given(names, st.binary(max_size=30), st.text(min_size=1, max_size=20))
    def check(name, content, text):
        body = data_of(agent.call("it", {"scan": file(name, content), "text": text}))["body"]
        (scan,) = body["scan"]
        assert (scan["name"], scan["hex"], body["text"]) == (name, content.hex(), [text])

    check()
