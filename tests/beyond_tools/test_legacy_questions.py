"""On stdio, a client older than 2026-07-28 is asked with requests of the server's own."""

import pytest

from django_mcp.transports.stdio import WORKERS
from tests.beyond_tools.streams import deploy_site
from tests.support.agent import LEGACY, data_of, error_of
from tests.support.processes import PATIENCE

ABLE = {"elicitation": {"form": {}, "url": {}}, "roots": {}}
YES = {"action": "accept", "content": {"confirm": True}}


@pytest.fixture(scope="module")
def library(deploy):
    return deploy_site(deploy)


@pytest.fixture(scope="module")
def agent(library):
    with library.stdio("--user", "reader", revision=LEGACY, capabilities=ABLE) as agent:
        agent.initialize()
        yield agent


def add(agent, name):
    """Return the id of a call that needs a confirmation, and the question that it brings."""
    call = agent.message("tools/call", {"name": "add_author", "arguments": {"name": name}})
    agent.write(call)
    return call["id"], agent.read()


def respond(agent, question, **response):
    agent.write({"jsonrpc": "2.0", "id": question["id"], **response})


def is_saved(library, name):
    script = f"print(Author.objects.filter(name={name!r}).exists())"
    return library.manage("shell", "-c", script, check=True).stdout.split()[-1] == "True"


def test_a_yes_runs_the_call_once(library, agent):
    call_id, question = add(agent, "Agreed")
    assert question["method"] == "elicitation/create"
    assert question["params"].keys() == {"message", "requestedSchema"}
    assert not is_saved(library, "Agreed")
    for _ in range(2):
        respond(agent, question, result=YES)
    reply = agent.read()
    assert (reply["id"], data_of(reply["result"])) == (call_id, {"added": "Agreed"})
    assert agent.result("ping") == {}
    assert is_saved(library, "Agreed")


def test_a_no_an_error_or_a_cancellation_runs_nothing(library, agent):
    respond(agent, add(agent, "Refused")[1], result={"action": "decline"})
    assert error_of(agent.read()["result"])["status"] == 403

    call_id, question = add(agent, "Refused")
    respond(agent, question, error={"code": -1, "message": "No window."})
    reply = agent.read()
    assert (reply["id"], reply["error"]["data"]["message"]) == (call_id, "No window.")

    call_id, question = add(agent, "Refused")
    cancel = {"jsonrpc": "2.0", "method": "notifications/cancelled"}
    agent.write(cancel | {"params": {"requestId": call_id}})
    assert agent.read() == cancel | {"params": {"requestId": question["id"]}}
    respond(agent, question, result=YES)
    assert agent.result("ping") == {}
    assert not is_saved(library, "Refused")


def test_open_questions_hold_no_worker_and_each_answer_finds_its_call(agent):
    asked = {f"Writer {n}": add(agent, f"Writer {n}") for n in range(WORKERS + 2)}
    for name, (call_id, question) in reversed(asked.items()):
        respond(agent, question, result=YES)
        reply = agent.read()
        assert (reply["id"], data_of(reply["result"])) == (call_id, {"added": name})


def test_several_questions_are_put_in_turn(agent):
    question = agent.rpc("tools/call", {"name": "pay"})
    assert question["params"]["elicitationId"]
    respond(agent, question, result={"action": "accept"})
    question = agent.read()
    assert question["method"] == "roots/list"
    respond(agent, question, result={"roots": []})
    assert data_of(agent.read()["result"]) == {"paid": {"action": "accept"}, "roots": {"roots": []}}


def test_only_what_the_client_declared_is_asked_and_no_question_delays_the_exit(library):
    able = {"elicitation": {}}
    with library.stdio("--user", "reader", revision=LEGACY, capabilities=able) as agent:
        agent.initialize()
        assert error_of(agent.call("pay"))["status"] == 403
        assert add(agent, "Left")[1]["method"] == "elicitation/create"
        assert agent.process.communicate(timeout=PATIENCE)[0] == b""
        assert agent.process.returncode == 0
