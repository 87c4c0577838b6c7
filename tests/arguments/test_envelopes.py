"""A parser that takes a serializer's fields out of a larger document, as JSON:API's does."""

import json

import pytest
from drf_spectacular.openapi import AutoSchema
from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser, MultiPartParser

from tests.arguments.twins import Papers, assert_twins, papers, refusal
from tests.support.agent import data_of
from tests.support.views import inputs


class DocumentParser(JSONParser):
    media_type = "application/vnd.document+json"

    def parse(self, *args, **kwargs):
        data = super().parse(*args, **kwargs).get("data")
        if data is None:
            raise ParseError("There is no data.")
        return {"type": data["type"], **data.get("attributes", {})}


class Documents(Papers):
    parser_classes = [DocumentParser, MultiPartParser]


class DocumentSchema(AutoSchema):
    def _get_request_for_media_type(self, serializer, direction="request"):
        return {"type": "object", "properties": {"data": {"type": "object"}}}, True


def document(**attributes):
    return {"data": {"type": "paper", "attributes": attributes}}


@pytest.fixture(params=["undescribed", "described"])
def patch(request, register, agent, paper):
    described = request.param == "described"
    register(type("View", (Documents,), {"schema": DocumentSchema()} if described else {}))
    return lambda body: agent.call(
        "paper_partial_update", {"id": paper.pk, **(body if described else {"body": body})}
    )


@pytest.mark.parametrize("body", [document(title="New"), {"data": {"type": "paper"}}, document()])
def test_a_document_is_sent_as_it_is_given(patch, http, paper, body):
    url, media_type = f"/papers/{paper.pk}/", DocumentParser.media_type
    assert_twins(
        lambda: patch(body), lambda: http.generic("PATCH", url, json.dumps(body), media_type)
    )


@pytest.mark.parametrize("attributes", [{"titel": "x"}, {"pages": 1, "zzz": 1}])
def test_a_slip_inside_the_envelope_is_named(patch, attributes):
    assert f"Unknown field {list(attributes)[-1]!r}" in refusal(patch(document(**attributes)))
    assert papers()[0]["pages"] == 7


def test_the_tool_asks_for_the_document_and_names_its_fields(register):
    register(Documents)
    ((key, schema),) = inputs("paper_create").items()
    assert key == "body"
    assert DocumentParser.media_type in schema["description"]
    assert "code, title" in schema["description"]


def test_plain_json_is_preferred_where_the_view_reads_both(register, agent):
    register(type("View", (Papers,), {"parser_classes": [DocumentParser, JSONParser]}))
    assert data_of(agent.call("paper_create", {"code": "b", "title": "Beta"}))["code"] == "b"
