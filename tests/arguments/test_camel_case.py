"""djangorestframework-camel-case, with its parsers, renderer, middleware and schema hook."""

import pytest
from django_filters.rest_framework import DjangoFilterBackend
from djangorestframework_camel_case import parser, render
from drf_spectacular.contrib.djangorestframework_camel_case import camelize_serializer_fields
from drf_spectacular.settings import spectacular_settings
from rest_framework import serializers

from tests.arguments.twins import (
    BYTES,
    PapersByRole,
    assert_twins,
    file,
    papers,
    refusal,
    serializer_of,
    validating,
)
from tests.support.agent import Agent, data_of

CAMEL = {
    "parser_classes": [parser.CamelCaseJSONParser, parser.CamelCaseMultiPartParser],
    "renderer_classes": [render.CamelCaseJSONRenderer],
}
FILTERED = {"filter_backends": [DjangoFilterBackend], "filterset_fields": ["is_public"]}
NEW = {"code": "b", "title": "Beta"}


@pytest.fixture(autouse=True)
def _camel_case(settings, monkeypatch, register):
    middleware = "djangorestframework_camel_case.middleware.CamelCaseMiddleWare"
    settings.MIDDLEWARE = [*settings.MIDDLEWARE, middleware]
    monkeypatch.setattr(spectacular_settings, "POSTPROCESSING_HOOKS", [camelize_serializer_fields])
    register(type("Camel", (PapersByRole,), CAMEL | FILTERED))


def test_a_filter_is_spelt_as_on_the_wire(agent, http, paper):
    assert data_of(agent.call("paper_list", {"isPublic": False})) == []
    rows = data_of(agent.call("paper_list", {"isPublic": True}))
    assert rows == http.get("/papers/?isPublic=true").json() != []
    assert "Did you mean 'isPublic'?" in refusal(agent.call("paper_list", {"is_public": False}))


def test_a_field_is_spelt_as_on_the_wire(agent, http):
    data = assert_twins(
        lambda: agent.call("paper_create", {**NEW, "isPublic": "false"}),
        lambda: http.post("/papers/", {**NEW, "isPublic": False}, format="json"),
    )
    assert data["isPublic"] is False


@pytest.mark.parametrize("upload", [{}, {"scan": file()}])
def test_a_field_that_only_staff_have_is_known_by_its_new_name(agent, librarian, paper, upload):
    arguments = {"id": paper.pk, "staffNote": "Check", "isPublic": False, **upload}
    assert "'staffNote'" in refusal(agent.call("paper_partial_update", arguments))
    slip = Agent(librarian).call("paper_partial_update", {**arguments, "isChekced": True})
    assert refusal(slip) == "Unknown argument 'isChekced'. Did you mean 'isChecked'?"
    assert data_of(Agent(librarian).call("paper_partial_update", arguments))["staffNote"] == "Check"


@pytest.mark.parametrize("key", ["ispublic", "staffnote"])
def test_a_spelling_that_the_parser_would_not_mend_is_refused(librarian, paper, key):
    assert key in refusal(Agent(librarian).call("paper_partial_update", {"id": paper.pk, key: 0}))


def test_booleans_beside_a_file_behave_as_with_json(agent):
    data_of(agent.call("paper_create", {**NEW, "scan": file(), "isChecked": False}))
    (stored,) = papers()
    assert (stored["scan"], stored["is_public"], stored["is_checked"]) == (BYTES, True, False)


@pytest.mark.parametrize("upload", [{}, {"frontPage": file()}])
def test_nested_keys_are_renamed_too(serve, agent, upload):
    line = serializer_of(
        "Line",
        line_id=serializers.IntegerField(read_only=True),
        unit_count=serializers.IntegerField(),
    )
    order = serializer_of(
        order_lines=line(many=True), front_page=serializers.FileField(default=None)
    )
    serve(validating(order, **CAMEL))
    data = data_of(agent.call("it", {"orderLines": [{"lineId": 1, "unitCount": 2}], **upload}))
    assert data["orderLines"] == [{"unitCount": 2}]
    assert bool(data["frontPage"]) == bool(upload)
    slip = agent.call("it", {"orderLines": [{"unitCount": 2, "unitCuont": 2}], **upload})
    assert "Did you mean 'unitCount'?" in refusal(slip)
