import datetime
import logging

import pytest
from django.core.signals import got_request_exception
from django.db import connection
from django.urls import path
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.response import Response

from django_mcp import describe_prompt, describe_resource, describe_route, get_context
from testproject.library.models import Author
from tests.beyond_tools.site.views import Name
from tests.support.agent import LEGACY, Agent, data_of, error_of

ROOTS = {"method": "roots/list"}
PAY = {"method": "elicitation/create", "params": {"mode": "url", "message": "Pay", "url": "x://a"}}


@pytest.fixture
def agent(reader):
    return Agent(reader, capabilities={"elicitation": {}, "roots": {}})


@pytest.fixture
def serve(mount):
    """Serve a function of the context as the tool, the resource and the prompt "ask"."""

    def serve(function, **options):
        view = api_view(["GET"])(lambda request: Response(function(get_context(request))))
        view = describe_prompt("ask")(describe_resource("x://ask")(view))
        mount(path("ask/", describe_route(name="ask", **options)(view)))

    return serve


def answer(question, **content):
    """Return the params that accept the one form in an input_required result."""
    (key,) = question["inputRequests"]
    responses = {key: {"action": "accept", "content": content}}
    return {"requestState": question["requestState"], "inputResponses": responses}


def form_in(question):
    (request,) = question["inputRequests"].values()
    return request["params"]


def test_a_serializer_becomes_a_form_and_validates_its_answer(serve, agent):
    class Visit(serializers.Serializer):
        day = serializers.DateField(help_text="When you will come.")
        people = serializers.IntegerField(min_value=1, default=2)
        floor = serializers.ChoiceField([(1, "First")], required=False)
        rooms = serializers.MultipleChoiceField(choices=["a"], required=False)
        booked = serializers.BooleanField(read_only=True)

    seen = []
    serve(lambda context: seen.append(context.elicit("Plan your visit.", Visit)))
    question = agent.call("ask")
    assert question["resultType"] == "input_required"
    assert form_in(question)["requestedSchema"] == {
        "type": "object",
        "required": ["day"],
        "properties": {
            "day": {
                "type": "string",
                "format": "date",
                "title": "Day",
                "description": "When you will come.",
            },
            "people": {"type": "integer", "minimum": 1, "default": 2, "title": "People"},
            "floor": {
                "type": "string",
                "oneOf": [{"const": "1", "title": "First"}],
                "title": "Floor",
            },
            "rooms": {
                "type": "array",
                "items": {"anyOf": [{"const": "a", "title": "a"}]},
                "title": "Rooms",
            },
        },
    }
    again = agent.call("ask", **answer(question, day="soon"))
    assert "day: Date has wrong format" in form_in(again)["message"]
    agent.call("ask", **answer(again, day="2027-03-01", floor="1"))
    assert seen == [{"day": datetime.date(2027, 3, 1), "people": 2, "floor": 1}]


def test_earlier_answers_and_the_confirmation_travel_in_the_state(serve, agent):
    serve(lambda context: [context.elicit(q, Name)["name"] for q in "AB"], confirm=True)
    result = agent.call("ask")
    for content in ({"confirm": True}, {"name": "Ann"}, {"name": "Bob"}):
        result = agent.call("ask", **answer(result, **content))
    assert data_of(result) == ["Ann", "Bob"]


def test_a_question_may_be_put_by_name_and_answered_through_the_search_tools(site, agent):
    site(CATALOG="search")
    reply = answer(agent.call("introduce"), name="Ann")
    assert data_of(agent.call("call_write_tool", {"name": "introduce"}, **reply)) == {
        "hello": "Ann"
    }


def test_an_answer_to_a_question_that_has_since_changed_is_no_answer(serve, agent):
    prices = iter([5, 500])
    serve(lambda context: context.elicit(f"Sign for {next(prices)}.", Name))
    result = agent.call("ask", **answer(agent.call("ask"), name="Ann"))
    assert form_in(result)["message"] == "Sign for 500."


@pytest.mark.parametrize(
    ("method", "params"), [("resources/read", {"uri": "x://ask"}), ("prompts/get", {"name": "ask"})]
)
def test_resources_and_prompts_can_ask(serve, agent, method, params):
    serve(lambda context: context.elicit("Who?", Name)["name"])
    question = agent.result(method, params)
    assert "ttlMs" not in question
    assert "Ann" in str(agent.result(method, params | answer(question, name="Ann")))


@pytest.mark.parametrize(
    ("method", "params"), [("resources/read", {"uri": "x://ask"}), ("prompts/get", {"name": "ask"})]
)
def test_a_confirmation_cannot_be_avoided_by_reading_the_view(serve, agent, method, params):
    runs = []
    serve(lambda context: runs.append(1) or "Done", confirm=True)
    question = agent.result(method, params)
    assert runs == []
    agent.result(method, params | answer(question, confirm=True))
    assert runs == [1]


def test_ask_carries_any_request_and_repeats_only_what_is_unanswered(serve, reader):
    serve(lambda context: context.ask({"roots": ROOTS, "pay": PAY}))
    agent = Agent(reader, capabilities={"elicitation": {"url": {}}, "roots": {}})
    answers = {"roots": {"roots": []}, "pay": {"action": "accept"}}
    result = agent.call("ask")
    assert result["inputRequests"] == {"roots": ROOTS, "pay": PAY}
    result = agent.call(
        "ask", requestState=result["requestState"], inputResponses={"roots": answers["roots"]}
    )
    assert result["inputRequests"] == {"pay": PAY}
    result = agent.call("ask", requestState=result["requestState"], inputResponses=answers)
    assert data_of(result) == answers


def test_a_capability_that_was_not_declared_is_named(serve, agent):
    serve(lambda context: context.ask({"pay": PAY}))
    response = agent.post("tools/call", {"name": "ask"})
    assert response.status_code == 400
    assert response.json()["error"]["data"] == {
        "requiredCapabilities": {"elicitation": {"url": {}}}
    }


def test_asking_is_no_error_to_the_view_the_log_or_an_error_reporter(serve, agent, reader, caplog):
    reported = []

    def report(**kwargs):
        reported.append(kwargs)

    def careful(context):
        try:
            return context.elicit("Who?", Name)
        except Exception as error:
            reported.append(error)

    serve(careful)
    got_request_exception.connect(report)
    state = agent.call("ask")["requestState"]
    no = {"form_1": {"action": "decline"}}
    assert error_of(agent.call("ask", requestState=state, inputResponses=no))["status"] == 403
    assert agent.rpc("tools/call", {"name": "ask", "requestState": "x"})["error"]["code"] == -32602
    assert error_of(Agent(reader, revision=LEGACY).call("ask"))["status"] == 403
    got_request_exception.disconnect(report)
    assert reported == []
    assert [record for record in caplog.records if record.levelno >= logging.WARNING] == []


def test_under_atomic_requests_the_attempt_that_asks_is_rolled_back(serve, agent, monkeypatch):
    def write_first(context):
        Author.objects.create(name="Too early")
        return context.elicit("Who?", Name)

    monkeypatch.setitem(connection.settings_dict, "ATOMIC_REQUESTS", True)
    serve(write_first)
    question = agent.call("ask")
    assert Author.objects.count() == 0
    agent.call("ask", **answer(question, name="Ann"))
    assert Author.objects.count() == 1


def test_a_plain_request_to_a_view_that_asks_is_refused(serve, agent):
    serve(lambda context: context.elicit("Who?", Name))
    assert agent.client.get("/ask/", headers=agent.headers).status_code == 403
