"""Lists as bodies, whether the schema declares them or not."""

import json

import pytest
from jsonschema import Draft202012Validator
from rest_framework import serializers
from rest_framework.response import Response

from tests.arguments.twins import (
    Papers,
    PapersByRole,
    PaperSerializer,
    assert_twins,
    file,
    papers,
    refusal,
    serializer_of,
    validating,
)
from tests.support.agent import Agent, data_of, error_of

ROWS = [{"code": "b", "title": "Beta"}, {"code": "c", "title": "Gamma", "pages": 3}]


class OneOrMany(PapersByRole):
    def get_serializer(self, *args, **kwargs):
        if isinstance(kwargs.get("data"), list):
            kwargs["many"] = True
        return super().get_serializer(*args, **kwargs)


class Unreadable(Papers):
    """Takes lists in a way that cannot be told from its code."""

    def get_serializer(self, *args, **kwargs):
        return PaperSerializer(*args, many=hasattr(kwargs.get("data"), "append"), **kwargs)


@pytest.mark.parametrize("viewset", [OneOrMany, Unreadable, Papers])
@pytest.mark.parametrize("style", ["flat", "nested"])
@pytest.mark.parametrize("rows", [ROWS, [], [ROWS[0], {"code": "c"}]])
def test_a_list_under_body_is_the_views_to_judge(register, agent, http, viewset, style, rows):
    register(viewset, ARGUMENTS=style)
    assert_twins(
        lambda: agent.call("paper_create", {"body": rows}),
        lambda: http.post("/papers/", rows, format="json"),
    )


@pytest.mark.parametrize(
    "arguments", [{"body": json.dumps(ROWS)}, {"body": ROWS, "title": None, "code": None}]
)
def test_a_list_is_taken_as_clients_send_it(register, agent, arguments):
    register(OneOrMany)
    assert [row["code"] for row in data_of(agent.call("paper_create", arguments))] == ["b", "c"]


@pytest.mark.parametrize("blank", [None, "null", "", []])
def test_an_unused_list_is_left_out(register, agent, blank):
    register(OneOrMany)
    assert data_of(agent.call("paper_create", {**ROWS[0], "body": blank}))["code"] == "b"


@pytest.mark.parametrize(("style", "one"), [("flat", ROWS[0]), ("nested", {"body": ROWS[0]})])
def test_the_schema_allows_a_list_where_the_code_takes_one(register, agent, style, one):
    register(OneOrMany, ARGUMENTS=style)
    schema = Draft202012Validator(agent.list_tools()["paper_create"]["inputSchema"])
    assert schema.is_valid({"body": ROWS})
    assert schema.is_valid(one)


def test_required_fields_are_then_marked_in_words(register, agent):
    register(OneOrMany)
    fields = agent.list_tools()["paper_create"]["inputSchema"]["properties"]
    marked = {key for key in fields if fields[key].get("description", "").startswith("Required.")}
    assert marked == {"code", "title"}


@pytest.mark.parametrize(("viewset", "tool"), [(Papers, "create"), (OneOrMany, "update")])
def test_no_list_is_offered_elsewhere(register, agent, viewset, tool):
    register(viewset)
    schema = agent.list_tools()[f"paper_{tool}"]["inputSchema"]
    assert "body" not in schema["properties"]
    assert {"code", "title"} <= set(schema["required"])


@pytest.mark.parametrize("arguments", [{"body": ROWS[0]}, {"body": ROWS, "title": "Beside"}])
def test_any_other_use_of_body_is_explained(register, agent, arguments):
    register(OneOrMany)
    assert "Give its fields as arguments" in refusal(agent.call("paper_create", arguments))
    assert papers() == []


def test_a_field_called_body_does_not_hide_the_list(register, agent):
    class WithBody(PaperSerializer):
        body = serializers.CharField(source="staff_note", required=False)

    class View(OneOrMany):
        def get_serializer_class(self):
            return WithBody

    register(View)
    assert data_of(agent.call("paper_create", {"body": {**ROWS[0], "body": "x"}}))["body"] == "x"
    assert len(data_of(agent.call("paper_create", {"body": ROWS[1:]}))) == 1


def test_a_slip_in_one_item_stops_them_all(register, agent):
    register(OneOrMany)
    result = agent.call("paper_create", {"body": [ROWS[0], {**ROWS[1], "pagse": 2}]})
    assert refusal(result) == "Unknown field 'pagse' in the body. Did you mean 'pages'?"
    assert papers() == []


def test_items_take_what_the_callers_serializer_takes(register, agent, librarian):
    register(OneOrMany)
    arguments = {"body": [{**ROWS[0], "id": 5, "staff_note": "x"}]}
    assert "'staff_note'" in refusal(agent.call("paper_create", arguments))
    assert data_of(Agent(librarian).call("paper_create", arguments))[0]["staff_note"] == "x"


def test_a_view_that_reshapes_its_items_gets_them_as_they_are(register, agent):
    def rows_in(request):
        return [{"code": name, "title": name} for row in request.data for name in row]

    class Importer(Papers):
        def create(self, request):
            serializer = self.get_serializer(data=rows_in(request), many=True)
            serializer.is_valid(raise_exception=True)
            return Response(serializer.validated_data)

    register(Importer)
    assert data_of(agent.call("paper_create", {"body": [{"x": 1}]}))[0]["code"] == "x"


def test_a_list_cannot_hold_files(register, agent):
    register(OneOrMany)
    result = agent.call("paper_create", {"body": [{**ROWS[0], "scan": file()}]})
    assert "Send one item to a call" in refusal(result)


Item = serializer_of(id=serializers.IntegerField(read_only=True), count=serializers.IntegerField())


@pytest.mark.parametrize("method", ["post", "patch", "delete"])
def test_a_declared_list_goes_under_body(serve, agent, method):
    serve(validating(Item, method, many=True))
    assert data_of(agent.call("it", {"body": [{"id": 1, "count": "2"}]})) == [{"count": 2}]
    assert error_of(agent.call("it", {"body": {"count": 2}}))["status"] == 400


def test_a_slip_in_a_declared_list_is_named(serve, agent):
    serve(validating(Item, "patch", many=True))
    assert "'cuont'" in refusal(agent.call("it", {"body": [{"cuont": 2}]}))
