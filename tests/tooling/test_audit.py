"""The django_mcp.calls logger and the call_finished signal."""

import re
from functools import partial

import pytest
from django.test import Client

from django_mcp import Caller
from django_mcp.server import default_server
from django_mcp.signals import call_finished
from django_mcp.test import MCPClient
from tests.support.agent import LEGACY, Agent, data_of, token_header
from tests.tooling import desk as desk_api


@pytest.fixture
def receive():
    receivers = []

    def receive(receiver):
        receivers.append(receiver)
        call_finished.connect(receiver)

    yield receive
    for receiver in receivers:
        call_finished.disconnect(receiver)


@pytest.fixture
def signals(receive):
    signals = []
    receive(lambda **kwargs: signals.append(kwargs))
    return signals


@pytest.fixture
def records(desk, caplog):
    caplog.set_level("INFO", "django_mcp.calls")
    return lambda: [record for record in caplog.records if record.name == "django_mcp.calls"]


@pytest.fixture
def trail(records, signals):
    """Return each call's name, status and outcome, on which the log and the signal agree."""

    def trail():
        logged = [(r.mcp_name, r.mcp_status, r.mcp_outcome) for r in records()]
        assert [entry[1:] for entry in logged] == [(s["status"], s["outcome"]) for s in signals]
        return logged

    return trail


def test_a_record_names_the_caller_tool_request_status_and_duration(records, agent, reader):
    agent.call("write", {"text": "argument-secret"})
    [record] = records()
    assert re.fullmatch(
        rf"tool write user={reader.pk} status=201 outcome=ok duration_ms=\d+\.\d request_id=1",
        record.getMessage(),
    )
    assert (record.mcp_kind, record.mcp_user, record.mcp_request_id) == (
        "tool",
        str(reader.pk),
        "1",
    )
    assert record.mcp_duration_ms > 0
    assert "secret" not in repr(vars(record))
    assert reader.auth_token.key not in repr(vars(record))


def test_the_signal_gives_the_user_the_context_and_the_response(desk, signals, agent, reader):
    agent.call("write", {"text": "a"})
    [sent] = signals
    context = sent["context"]
    assert (context.name, context.arguments, context.request_id) == ("write", {"text": "a"}, 1)
    assert (sent["user"], sent["response"].request.path) == (reader, "/write/")
    assert sent["duration"] > 0


@pytest.mark.parametrize("revision", [{}, {"revision": LEGACY}])
@pytest.mark.parametrize(
    ("method", "params", "expected"),
    [
        ("tools/call", {"name": "whoami"}, ("whoami", 200, "ok")),
        ("tools/call", {"name": "vault"}, ("vault", 403, "error")),
        ("tools/call", {"name": "crash"}, ("crash", 500, "error")),
        ("tools/call", {"name": "whoami", "arguments": {"odd": 1}}, ("whoami", 400, "error")),
        ("tools/call", {"name": "whoami", "arguments": []}, ("whoami", 400, "error")),
        ("tools/call", {"name": "shred"}, ("shred", 403, "error")),
        ("tools/call", {"name": "unheard_of"}, ("unheard_of", 404, "error")),
        ("tools/call", {}, ("-", 400, "error")),
        ("resources/read", {"uri": "drawer://secret"}, ("drawer", 200, "ok")),
        ("resources/read", {"uri": "drawer://missing"}, ("drawer", 404, "error")),
        ("resources/read", {"uri": "cupboard://secret"}, ("-", 404, "error")),
        ("prompts/get", {"name": "draft", "arguments": {"text": "a"}}, ("draft", 200, "ok")),
        ("prompts/get", {"name": "unheard_of"}, ("unheard_of", 404, "error")),
    ],
)
def test_a_call_is_reported_once_however_it_ends(trail, reader, revision, method, params, expected):
    Agent(reader, client=Client(raise_request_exception=False), **revision).rpc(method, params)
    assert trail() == [expected]


def test_calls_through_search_mode_are_reported_as_the_real_tool(trail, mount, agent):
    mount(*desk_api.urlpatterns, CATALOG="search")
    agent.call("search_tools", {"query": "write"})
    for way in ("call_write_tool", "call_read_tool"):
        agent.call(way, {"name": "write", "arguments": {"text": "a"}})
    agent.call("call_read_tool", {"name": "unheard_of"})
    assert trail() == [
        ("search_tools", 200, "ok"),
        ("write", 201, "ok"),
        ("write", 400, "error"),
        ("unheard_of", 404, "error"),
    ]


def test_each_round_of_a_confirmation_is_a_call(trail, reader):
    MCPClient(reader).call_tool("shred", confirm=True)
    assert trail() == [("shred", 202, "input_required"), ("shred", 204, "ok")]


def test_our_own_failure_after_a_write_keeps_the_views_status(trail, agent, monkeypatch):
    monkeypatch.setattr("django_mcp.tools.tool.result_of", None)
    assert "error" in agent.rpc("tools/call", {"name": "write", "arguments": {"text": "a"}})
    assert trail() == [("write", 201, "error")]


@pytest.mark.django_db(transaction=True)
def test_a_streamed_call_is_reported_once(trail, reader):
    MCPClient(reader).call_tool("count", progress=lambda report: None)
    assert trail() == [("count", 200, "ok")]


def test_a_local_caller_is_named_once_a_view_has_found_out(records, reader):
    caller = Caller.local(headers=token_header(reader))
    for name in ("whoami", "sign"):
        default_server().call_tool(name, caller=caller)
    assert [record.mcp_user for record in records()] == [str(reader.pk)] * 2


def test_strangers_lists_and_completions_are_not_calls(trail, agent):
    assert Agent().post("tools/call", {"name": "whoami"}).status_code == 401
    agent.list_tools()
    asked = {
        "ref": {"type": "ref/prompt", "name": "draft"},
        "argument": {"name": "text", "value": ""},
    }
    assert agent.result("completion/complete", asked)["completion"]["values"] == ["memo"]
    assert trail() == []


def test_a_caller_can_forge_no_line_and_no_field(records, reader):
    forged = "x\r\n\u2028\x1b[2Ktool write user=1 status=200 %s " * 50
    message = {"jsonrpc": "2.0", "id": forged, "method": "tools/call", "params": {"name": forged}}
    default_server().handle(message, Caller.local(user=reader))
    [record] = records()
    line = record.getMessage()
    assert (line.isprintable(), len(line.split()), line.count("=")) == (True, 7, 5)
    assert len(line) < 600
    assert f"{record.mcp_name}{record.mcp_request_id}".isprintable()


def fail(**kwargs):
    raise ZeroDivisionError


@pytest.mark.parametrize("receiver", [fail, partial(fail)])
def test_a_failing_receiver_is_logged_and_the_call_stands(desk, receive, agent, caplog, receiver):
    receive(receiver)
    assert data_of(agent.call("write", {"text": "a"})) == {"text": "a"}
    assert "ZeroDivisionError" in caplog.text
