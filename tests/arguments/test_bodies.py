"""JSON bodies: the view gets what HTTP would have given it."""

import pytest
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import PolymorphicProxySerializer
from rest_framework import serializers
from rest_framework.parsers import BaseParser

from tests.arguments.twins import Papers, assert_twins, echo, refusal, serializer_of, validating
from tests.support.agent import data_of

Line = serializer_of("Line", count=serializers.IntegerField())
Order = serializer_of(
    count=serializers.IntegerField(required=False),
    price=serializers.DecimalField(22, 2, required=False),
    weight=serializers.DecimalField(22, 2, required=False, coerce_to_string=False),
    urgent=serializers.BooleanField(required=False),
    note=serializers.CharField(required=False, allow_null=True),
    due=serializers.DateField(required=False, allow_null=True),
    size=serializers.ChoiceField(["s", "m"], required=False, allow_null=True),
    rank=serializers.IntegerField(required=False, allow_null=True),
    first=Line(required=False),
    lines=Line(many=True, required=False),
    stock=serializers.DictField(child=serializers.IntegerField(), required=False),
    anything=serializers.JSONField(required=False),
)


@pytest.mark.parametrize(
    ("given", "clean"),
    [
        ({"count": "5", "urgent": "true"}, {"count": 5, "urgent": True}),
        ({"count": 5.0}, {"count": 5}),
        ({"first": '{"count": "1"}'}, {"first": {"count": 1}}),
        ({"lines": '[{"count": 1}]'}, {"lines": [{"count": 1}]}),
        ({"lines": ['{"count": 1}']}, {"lines": [{"count": 1}]}),
        ({"stock": '{"a": "1"}'}, {"stock": {"a": 1}}),
        (dict.fromkeys(["rank", "due", "size"], "null"), dict.fromkeys(["rank", "due", "size"])),
    ],
)
def test_json_text_is_read_where_no_text_is_allowed(serve, agent, given, clean):
    serve(echo("post", request=Order))
    assert repr(data_of(agent.call("it", given))["body"]) == repr(clean)


@pytest.mark.parametrize("text", ["null", "5", "true", '{"a": 1}', "[1]", ""])
def test_text_is_left_alone_where_text_is_allowed(serve, agent, text):
    serve(echo("post", request=Order))
    body = {"note": text, "anything": text}
    assert data_of(agent.call("it", body))["body"] == body


@pytest.mark.parametrize("field", ["price", "weight"])
def test_every_digit_of_a_decimal_arrives(serve, agent, field):
    serve(validating(Order))
    body = {field: "123456789012345678.91"}
    assert data_of(agent.call("it", body)) == body


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"code": "b", "title": "Beta"},
        {"code": "a", "title": "Taken"},
        {"code": "b", "title": "x" * 51, "pages": "many", "labels": [0]},
        {"code": "b", "title": "Beta", "pages": None},
        {"code": "b", "title": "Beta", "id": 99},
    ],
)
def test_the_serializer_judges_a_create(register, agent, http, paper, body):
    register(Papers)
    assert_twins(
        lambda: agent.call("paper_create", body), lambda: http.post("/papers/", body, format="json")
    )


@pytest.mark.parametrize("body", [{"due": None}, {"title": "New"}, {"labels": []}, {}])
def test_a_patch_changes_only_what_it_names(register, agent, http, paper, body):
    register(Papers)
    before = http.get(f"/papers/{paper.pk}/").json()
    data = assert_twins(
        lambda: agent.call("paper_partial_update", {"id": paper.pk, **body}),
        lambda: http.patch(f"/papers/{paper.pk}/", body, format="json"),
    )
    assert data == before | body


def test_a_union_is_mended_only_where_its_arms_agree(serve, agent):
    cat = serializer_of("Cat", age=serializers.IntegerField(), tag=serializers.IntegerField())
    dog = serializer_of("Dog", age=serializers.IntegerField(), tag=serializers.CharField())
    serve(echo("post", request=PolymorphicProxySerializer("Pet", [cat, dog], None)))
    result = agent.call("it", {"body": {"age": "3", "tag": "7"}})
    assert data_of(result)["body"] == {"age": 3, "tag": "7"}


def test_a_body_that_is_required_whole_cannot_be_left_out(serve, agent):
    serve(validating(Line, many=True))
    assert refusal(agent.call("it")) == "'body' is required."


def test_text_goes_to_a_parser_of_text(serve, agent):
    class CSVParser(BaseParser):
        media_type = "text/csv"

        def parse(self, stream, media_type=None, parser_context=None):
            return stream.read().decode().splitlines()

    serve(echo("post", request=OpenApiTypes.STR, attributes={"parser_classes": [CSVParser]}))
    assert data_of(agent.call("it", {"body": "é,1\nb,2"}))["body"] == ["é,1", "b,2"]
    assert "reads only text/csv" in refusal(agent.call("it", {"body": [1]}))
