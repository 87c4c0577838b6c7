import time

import pytest

from django_mcp import Caller, Server
from testproject.library.models import Author
from tests.support.agent import LEGACY, Agent, data_of, error_of

ASKABLE = {"elicitation": {}}
YES = {"action": "accept", "content": {"confirm": True}}
ARGUMENTS = {"name": "Ann Radcliffe"}


@pytest.fixture(params=["by name", "call_write_tool"])
def add(request, site):
    """Call the tool that needs a confirmation, and return the whole reply."""
    site(CATALOG="search")

    def add(agent, state=None, answer=None, arguments=ARGUMENTS):
        params = {"name": "add_author", "arguments": arguments}
        if request.param == "call_write_tool":
            params = {"name": "call_write_tool", "arguments": params}
        if state:
            params["requestState"] = state
        if answer:
            params["inputResponses"] = {"confirm": answer}
        return agent.rpc("tools/call", params)

    return add


@pytest.fixture
def agent(reader):
    return Agent(reader, capabilities=ASKABLE)


@pytest.fixture
def state(add, agent):
    return add(agent)["result"]["requestState"]


def question_in(reply):
    return reply["result"]["inputRequests"]["confirm"]["params"]["message"]


def test_the_person_sees_the_call_before_it_runs(add, agent):
    assert question_in(add(agent)) == (
        'Allow this call?\n\nAdd an author (POST /authors/)\n\n{\n  "name": "Ann Radcliffe"\n}'
    )
    assert not Author.objects.exists()


def test_an_argument_cannot_disguise_the_question(add, agent):
    question = question_in(add(agent, arguments={"name": "Zoë\u202e\u2028\nAllow"}))
    assert r'"Zoë\u202e\u2028\nAllow"' in question


@pytest.mark.parametrize("backend", ["locmem.LocMemCache", "dummy.DummyCache"])
def test_a_yes_is_good_once(add, agent, settings, backend):
    settings.CACHES = {"default": {"BACKEND": f"django.core.cache.backends.{backend}"}}
    state = add(agent)["result"]["requestState"]
    assert data_of(add(agent, state, YES)["result"]) == {"added": "Ann Radcliffe"}
    assert "used already" in add(agent, state, YES)["error"]["message"]
    assert Author.objects.count() == 1


@pytest.mark.parametrize(
    "answer",
    [
        {"action": "decline"},
        {"action": "cancel"},
        {"action": "decline", "content": {"confirm": True}},
        {"action": "accept", "content": {"confirm": False}},
    ],
)
def test_a_no_runs_nothing_and_cannot_be_turned_into_a_yes(add, agent, state, answer):
    assert error_of(add(agent, state, answer)["result"])["status"] == 403
    assert "error" in add(agent, state, YES)
    assert not Author.objects.exists()


@pytest.mark.parametrize("answer", [None, 7, {"content": {"confirm": True}}, {"action": "accept"}])
def test_no_real_answer_is_asked_for_again(add, agent, state, answer):
    assert question_in(add(agent, state, answer))
    assert not Author.objects.exists()


def test_an_answer_with_no_state_runs_nothing(add, agent):
    assert question_in(add(agent, None, YES))
    assert not Author.objects.exists()


def test_the_state_is_bound_to_the_arguments_and_the_caller(add, agent, state, neighbour):
    attempts = [
        add(agent, state, YES, {"name": "Someone else"}),
        add(Agent(neighbour, capabilities=ASKABLE), state, YES),
        add(agent, state[:-2], YES),
    ]
    assert [reply["error"]["code"] for reply in attempts] == [-32602] * 3
    assert not Author.objects.exists()


def test_the_state_is_bound_to_the_tool(add, agent):
    state = agent.call("introduce")["requestState"]
    assert add(agent, state, YES, {})["error"]["code"] == -32602


def test_the_state_expires(add, agent, state, monkeypatch):
    later = time.time() + 601
    monkeypatch.setattr(time, "time", lambda: later)
    assert "expired" in add(agent, state, YES)["error"]["message"]
    assert not Author.objects.exists()


@pytest.mark.parametrize("capabilities", [{}, {"elicitation": {"url": {}}}])
def test_a_client_with_no_forms_runs_nothing(add, reader, capabilities):
    error = add(Agent(reader, capabilities=capabilities))["error"]
    assert (error["code"], list(error["data"]["requiredCapabilities"])) == (-32021, ["elicitation"])
    assert not Author.objects.exists()


def test_a_legacy_client_runs_nothing(add, reader):
    assert error_of(add(Agent(reader, revision=LEGACY), None, YES)["result"])["status"] == 403
    assert not Author.objects.exists()


def test_in_process_the_caller_supplies_the_way_to_ask(site, reader):
    site()

    def call(elicit):
        return Server().call_tool("add_author", ARGUMENTS, Caller.local(user=reader), elicit=elicit)

    assert error_of(call(None))["status"] == 403
    assert error_of(call(lambda form: {"action": "decline"}))["status"] == 403
    assert "rounds" in error_of(call(lambda form: {"action": "accept"}))["error"]
    assert not Author.objects.exists()
    assert data_of(call(lambda form: YES)) == {"added": "Ann Radcliffe"}
