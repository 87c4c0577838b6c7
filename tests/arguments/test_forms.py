"""A body sent as a form means what it would have meant as JSON, or is refused."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.parsers import FormParser, MultiPartParser
from rest_framework.response import Response

from tests.arguments.twins import (
    BYTES,
    Papers,
    PapersByRole,
    StaffPaperSerializer,
    file,
    outcome_of_call,
    papers,
    refusal,
    serializer_of,
    shown,
    validating,
    without_keys,
)
from tests.support.agent import Agent, data_of

NEW = {"code": "b", "title": "Beta"}
OPTIONAL = {"required": False}


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"is_public": False, "is_checked": None, "due": None, "pages": 0},
        {"extras": {"a": [1, None, {"b": "é"}]}, "labels": []},
        {"extras": "text"},
    ],
)
def test_a_create_with_a_file_stores_what_json_would(register, agent, http, fields):
    register(Papers)
    expected = http.post("/papers/", {**NEW, **fields, "code": "a"}, format="json").json()
    data = data_of(agent.call("paper_create", {**NEW, **fields, "scan": file()}))
    assert without_keys(data) == without_keys(expected) | {"code": "b"}
    assert papers()[1]["scan"] == BYTES


def test_a_patch_with_a_file_changes_only_what_it_names(register, agent, paper, labels):
    register(Papers)
    (before,), changes = papers(), {"labels": labels[1:], "due": None}
    data_of(agent.call("paper_partial_update", {"id": paper.pk, "scan": file(), **changes}))
    assert papers() == [before | changes | {"scan": BYTES}]


def test_a_put_with_a_file_keeps_an_omitted_boolean(register, agent, paper, labels):
    register(Papers)
    body = {**NEW, "labels": labels, "is_checked": False}
    assert data_of(agent.call("paper_update", {"id": paper.pk, "scan": file(), **body}))[
        "is_public"
    ]


@pytest.mark.parametrize(
    ("tool", "fields", "message"),
    [
        ("paper_update", {**NEW, "is_checked": True}, "Give 'labels' a value too"),
        ("paper_update", {**NEW, "labels": []}, "Give 'is_checked' a value too"),
        ("paper_partial_update", {"labels": []}, "'labels' cannot be []"),
        ("paper_partial_update", {"title": ["a", "b"]}, "'title' cannot be a list"),
        ("paper_partial_update", {"pages": None}, "'pages' cannot be null"),
        ("paper_partial_update", {"labels": 1}, "'labels' must be a list"),
    ],
)
def test_what_a_form_cannot_say_is_refused(register, agent, paper, tool, fields, message):
    register(Papers)
    before = papers()
    assert message in refusal(agent.call(tool, {"id": paper.pk, "scan": file(), **fields}))
    assert papers() == before


@pytest.mark.parametrize("tool", ["paper_replace", "paper_attach"])
def test_a_post_to_a_row_that_exists_resets_nothing(register, agent, paper, tool):
    class View(Papers):
        @action(detail=True, methods=["post"])
        def replace(self, request, pk):
            return self.update(request, pk)

        @action(detail=True, methods=["post"])
        def attach(self, request, pk):
            serializer = self.get_serializer(self.get_object(), request.data, partial=True)
            serializer.is_valid(raise_exception=True)
            serializer.save()
            return Response(serializer.data)

    register(View)
    (before,) = papers()
    result = agent.call(tool, {"id": paper.pk, "code": "a", "title": "Alpha", "scan": file()})
    assert result.get("isError", False) == (tool == "paper_replace")
    assert papers()[0] | {"scan": False} == before


def test_a_file_does_not_reset_a_field_that_only_staff_have(register, librarian, paper):
    register(PapersByRole)
    Papers.queryset.update(is_featured=True)
    arguments = {"id": paper.pk, **NEW, "labels": [], "is_checked": True, "scan": file()}
    assert "'is_featured'" in refusal(Agent(librarian).call("paper_update", arguments))
    data = data_of(Agent(librarian).call("paper_update", {**arguments, "is_featured": True}))
    assert data["is_featured"]


def test_staff_can_send_a_file_that_only_they_have(register, agent, librarian):
    class View(Papers):
        def get_serializer_class(self):
            if self.request.user.is_staff:
                return StaffPaperSerializer
            meta = type("Meta", (), {"model": self.queryset.model, "fields": ["code", "title"]})
            return type("Short", (serializers.ModelSerializer,), {"Meta": meta})

    register(View)
    arguments = {**NEW, "scan": file()}
    assert "Unknown argument 'scan'" in refusal(agent.call("paper_create", arguments))
    flags = {"is_public": True, "is_checked": True}
    data_of(Agent(librarian).call("paper_create", arguments | flags))
    assert papers()[0]["scan"] == BYTES


def test_a_file_can_lie_deep_in_the_body(serve, agent):
    part = serializer_of("Part", scan=serializers.FileField())
    serve(validating(serializer_of(cover=part(), parts=part(many=True))))
    parts = [{"scan": file(content=b"1")}, {"scan": file(content=b"2")}]
    data = data_of(agent.call("it", {"cover": {"scan": file(content=b"0")}, "parts": parts}))
    assert [part["scan"]["hex"] for part in (data["cover"], *data["parts"])] == ["30", "31", "32"]


def every_kind_of_field():
    return {
        "text": serializers.CharField(allow_blank=True, trim_whitespace=False, **OPTIONAL),
        "maybe": serializers.CharField(allow_null=True, **OPTIONAL),
        "count": serializers.IntegerField(allow_null=True, **OPTIONAL),
        "flag": serializers.BooleanField(**OPTIONAL),
        "on": serializers.BooleanField(default=lambda: True),
        "answer": serializers.ChoiceField([True, False], **OPTIONAL),
        "numbers": serializers.ListField(child=serializers.IntegerField(), **OPTIONAL),
        "mixed": serializers.ListField(**OPTIONAL),
        "sizes": serializers.MultipleChoiceField(choices=["s", "m"], default=list),
        "stock": serializers.DictField(child=serializers.IntegerField(), default=dict),
        "json": serializers.JSONField(**OPTIONAL),
    }


Part = serializer_of("Part", **every_kind_of_field())
Whole = serializer_of(
    **every_kind_of_field(), part=Part(**OPTIONAL), parts=Part(many=True, **OPTIONAL)
)
SMALL = st.integers(0, 9)
VALUES = {
    "text": st.text(max_size=4).filter(lambda text: "\x00" not in text),
    "maybe": st.sampled_from([None, "x"]),
    "count": st.none() | SMALL,
    "flag": st.booleans(),
    "on": st.booleans(),
    "answer": st.booleans(),
    "numbers": st.lists(SMALL, max_size=3),
    "mixed": st.lists(st.sampled_from(["a", "", 1]), max_size=2),
    "sizes": st.sampled_from([[], ["s"], ["m", "s"]]),
    "stock": st.dictionaries(st.sampled_from(["a", "b.c", "d[0]"]), SMALL, max_size=2),
    "json": st.sampled_from(["", "1", 1, [], {}, {"a": [None]}]),
}


def some_of(values):
    keys = st.lists(st.sampled_from(sorted(values)), max_size=3, unique=True)
    return keys.flatmap(lambda chosen: st.fixed_dictionaries({key: values[key] for key in chosen}))


BODIES = some_of(VALUES | {"part": some_of(VALUES), "parts": st.lists(some_of(VALUES), max_size=2)})


@pytest.mark.parametrize(
    ("method", "parser"),
    [("post", MultiPartParser), ("put", FormParser), ("patch", MultiPartParser)],
)
def test_any_form_is_read_as_its_json_would_be_or_refused(serve, agent, method, parser):
    serve(validating(Whole, method, parser_classes=[parser]))
    carried = []

    @settings(max_examples=60, derandomize=True, database=None, deadline=None)
    @given(BODIES)
    @example({"stock": {"a": 1}})
    @example({"stock": {"a": 1}, "parts": [{"numbers": [1, 2], "stock": {"b": 2}}]})
    @example({"parts": [{"sizes": ["m", "s"]}]})
    @example({"parts": [{}, {"flag": True}]})
    def check(body):
        status, data = outcome_of_call(agent.call("it", body))
        if status is None:
            as_json = Whole(data=body, partial=method == "patch")
            as_json.is_valid(raise_exception=True)
            assert data == shown(as_json.validated_data)
        else:
            assert "sent as a form" in data
        carried.append(status is None)

    check()
    assert any(carried)
