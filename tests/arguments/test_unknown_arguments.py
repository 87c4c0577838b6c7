"""A key that the view would ignore is an error. One that it would take never is."""

import pytest
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.permissions import IsAdminUser
from rest_framework.response import Response
from rest_framework.test import APIClient
from rest_framework.throttling import UserRateThrottle

from tests.arguments.twins import (
    Papers,
    PapersByRole,
    PaperSerializer,
    StaffPaperSerializer,
    assert_twins,
    papers,
    refusal,
    serializer_of,
    validating,
)
from tests.support.agent import Agent, data_of, error_of, token_header

NEW = {"code": "b", "title": "Beta"}


def test_a_misspelt_filter_is_named_and_the_view_does_not_run(
    agent, books, django_assert_max_num_queries
):
    with django_assert_max_num_queries(10) as queries:
        message = refusal(agent.call("book_list", {"gnere": "gothic"}))
    assert message == "Unknown argument 'gnere'. Did you mean 'genre'?"
    assert not any("library_book" in query["sql"] for query in queries)


@pytest.mark.parametrize("value", ["x", None])
def test_a_misspelt_field_is_named_and_nothing_is_written(register, agent, value):
    register(Papers)
    message = refusal(agent.call("paper_create", {**NEW, "titel": value}))
    assert message == "Unknown argument 'titel'. Did you mean 'title'?"
    assert papers() == []


def test_a_key_like_no_other_gets_the_list(register, agent):
    register(Papers)
    assert "The arguments are " in refusal(agent.call("paper_create", {**NEW, "zzz": 1}))


def test_a_fetched_object_can_be_put_back(agent, book, librarian):
    agent = Agent(librarian)
    fetched = data_of(agent.call("book_retrieve", {"id": book.pk})) | {"copies": 9}
    assert data_of(agent.call("book_update", fetched)) == fetched


class Detailed(PaperSerializer):
    label_count = serializers.IntegerField(source="labels.count")

    def to_representation(self, paper):
        return super().to_representation(paper) | {"shelf": "B"}


def test_an_object_can_be_put_back_though_a_read_shows_more(register, agent, http, paper):
    class View(Papers):
        def get_serializer_class(self):
            return Detailed if self.action == "retrieve" else PaperSerializer

    register(View)
    fetched = data_of(agent.call("paper_retrieve", {"id": paper.pk})) | {"pages": 9}
    del fetched["scan"]
    assert_twins(
        lambda: agent.call("paper_update", fetched),
        lambda: http.put(f"/papers/{paper.pk}/", fetched, format="json"),
    )
    assert "'shlef'" in refusal(agent.call("paper_update", {**fetched, "shlef": "C"}))
    assert "'shelf'" in refusal(agent.call("paper_partial_update", {"id": paper.pk, "shelf": "C"}))


def test_a_key_that_a_helper_or_a_serializer_takes_from_the_request_is_sent(register, agent):
    def is_hidden(request):
        return request.data.get("hidden", False)

    class Counting(PaperSerializer):
        def validate(self, attrs):
            return attrs | {"pages": self.context["request"].data["sheets"] * 2}

    class View(Papers):
        serializer_class = Counting

        def perform_create(self, serializer):
            serializer.save(is_public=not is_hidden(self.request))

    register(View)
    data = data_of(agent.call("paper_create", {**NEW, "sheets": 2, "hidden": True}))
    assert (data["pages"], data["is_public"]) == (4, False)


def test_a_read_only_field_cannot_be_patched(book, librarian):
    result = Agent(librarian).call("book_partial_update", {"id": book.pk, "author_name": "X"})
    assert refusal(result) == "'author_name' is read-only, and cannot be changed."


class FieldsByRole(StaffPaperSerializer):
    def get_fields(self):
        fields = super().get_fields()
        if not getattr(getattr(self.context.get("request"), "user", None), "is_staff", False):
            fields["staff_note"].read_only = True
        return fields


@pytest.fixture(params=["serializer by role", "fields by role"])
def by_role(request, register):
    by_fields = type("ByFields", (Papers,), {"serializer_class": FieldsByRole})
    register(PapersByRole if request.param == "serializer by role" else by_fields)


def test_staff_can_set_a_field_that_only_they_have(by_role, librarian, paper):
    http, body = APIClient(headers=token_header(librarian)), {"staff_note": "Check"}
    data = assert_twins(
        lambda: Agent(librarian).call("paper_partial_update", {"id": paper.pk, **body}),
        lambda: http.patch(f"/papers/{paper.pk}/", body, format="json"),
    )
    assert data["staff_note"] == "Check"


def test_others_are_told_that_they_cannot(by_role, agent, paper):
    result = agent.call("paper_partial_update", {"id": paper.pk, "staff_note": "x", "pages": 1})
    assert "'staff_note'" in refusal(result)
    assert papers()[0]["pages"] == 7


def test_a_slip_beside_a_staff_field_is_the_one_named(by_role, librarian, paper):
    arguments = {"id": paper.pk, "staff_note": "x", "titel": "x"}
    assert "'titel'" in refusal(Agent(librarian).call("paper_partial_update", arguments))


def test_a_field_that_depends_on_the_row_is_taken(register, agent, paper):
    class ByRow(PaperSerializer):
        def get_fields(self):
            note = {"staff_note": serializers.CharField()} if self.instance else {}
            return super().get_fields() | note

    register(type("View", (Papers,), {"serializer_class": ByRow}))
    result = agent.call("paper_partial_update", {"id": paper.pk, "staff_note": "x"})
    assert data_of(result)["staff_note"] == "x"


def test_a_refused_caller_hears_the_refusal_and_nothing_of_the_fields(register, agent):
    register(type("Closed", (Papers,), {"permission_classes": [IsAdminUser]}))
    assert error_of(agent.call("paper_create", {"titel": "x"}))["status"] == 403


def test_the_verdict_does_not_tell_which_rows_exist(register, agent, paper):
    register(Papers)
    here, gone = (agent.call("paper_update", {"id": pk, "x": 1}) for pk in (paper.pk, 0))
    assert here == gone


def test_asking_the_serializer_spends_no_throttle(register, librarian):
    once = type("Once", (UserRateThrottle,), {"rate": "1/day"})
    register(type("Throttled", (PapersByRole,), {"throttle_classes": [once]}))
    assert data_of(Agent(librarian).call("paper_create", {**NEW, "staff_note": "x"}))


def test_a_key_that_the_code_reads_by_hand_is_taken(register, agent):
    class Renaming(PaperSerializer):
        def to_internal_value(self, data):
            return super().to_internal_value({"title": data.get("heading"), **data})

        def validate(self, attrs):
            return attrs | {"pages": self.initial_data.get("sheets", 0) * 2}

    class View(Papers):
        serializer_class = Renaming

        def perform_create(self, serializer):
            serializer.save(is_public=not self.request.data.get("hidden"))

    register(View)
    arguments = {"code": "b", "heading": "Beta", "sheets": 2, "hidden": True}
    data = data_of(agent.call("paper_create", arguments))
    assert (data["title"], data["pages"], data["is_public"]) == ("Beta", 4, False)
    assert "'hiden'" in refusal(agent.call("paper_create", {**NEW, "hiden": True}))


def test_an_action_with_its_own_serializer_does_not_borrow_its_viewsets(register, agent, paper):
    class View(Papers):
        @extend_schema(request=serializer_of(reason=serializers.CharField()))
        @action(detail=True, methods=["post"])
        def retract(self, request, pk):
            return Response({})

    register(View)
    result = agent.call("paper_retract", {"id": paper.pk, "reason": "r", "title": "x"})
    assert "Unknown argument 'title'" in refusal(result)


Line = serializer_of(
    "Line", id=serializers.IntegerField(read_only=True), count=serializers.IntegerField(default=1)
)


class Lookup(Line):
    def to_internal_value(self, data):
        return data


Order = serializer_of(
    first=Line(required=False),
    lines=Line(many=True, required=False),
    named=serializers.DictField(child=Line(), required=False),
    found=Lookup(required=False),
    anything=serializers.JSONField(required=False),
)


@pytest.mark.parametrize(
    "arguments",
    [{"first": {"cuont": 2}}, {"lines": [{}, {"cuont": 2}]}, {"named": {"a": {"cuont": 2}}}],
)
def test_a_slip_in_a_nested_object_is_named(serve, agent, arguments):
    serve(validating(Order))
    (key,) = arguments
    message = refusal(agent.call("it", arguments))
    assert message == f"Unknown field 'cuont' in {key!r}. Did you mean 'count'?"


@pytest.mark.parametrize(
    "body", [{"lines": [{"id": 4}]}, {"found": {"name": "x"}}, {"anything": {"cuont": 2}}]
)
def test_a_nested_key_that_may_mean_something_goes_through(serve, agent, http, body):
    serve(validating(Order, "patch"))
    assert data_of(agent.call("it", body)) == http.patch("/it/", body, format="json").json()
