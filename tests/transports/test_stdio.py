"""`manage.py mcp_stdio`, as the subprocess that a client starts."""

import json
import subprocess
from dataclasses import replace

import pytest

from tests.support.agent import LEGACY, Peer, data_of, error_of
from tests.support.processes import PATIENCE

SETTINGS = "tests.transports.site.settings"
AS_READER = ("--user", "reader")
# Unbuffered, what the settings print is gone before any app can divert it.
ENVIRONMENT = {"PYTHONUNBUFFERED": "", "DJANGO_MCP_AUTHORIZATION": ""}


@pytest.fixture(scope="module")
def site(deploy):
    return deploy(SETTINGS, **ENVIRONMENT)


@pytest.fixture(scope="module")
def running(site):
    """One process for many tests, each of which finds it as good as new."""
    with site.stdio(*AS_READER) as agent:
        yield agent


def with_env(site, **env):
    return replace(site, extra_env=site.extra_env | env)


def call(name, request_id=1, **params):
    return Peer().message("tools/call", {"name": name, **params}) | {"id": request_id}


def cancel(request_id):
    params = {"requestId": request_id}
    return {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": params}


def session(site, messages, *args):
    """Send everything and close the input. Return every line of the output, and the log."""
    lines = "\n".join(map(json.dumps, messages))
    done = site.manage("mcp_stdio", *args or AS_READER, input=lines, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()], done.stderr


def test_a_user_calls_from_the_first_allowed_host(running):
    me = data_of(running.call("me"))
    assert (me["user"], me["url"]) == ("reader", "http://localhost/me/")


def test_credentials_headers_and_base_url_reach_the_view(site):
    site = with_env(site, DJANGO_MCP_AUTHORIZATION=site.headers("neighbour")["Authorization"])
    options = ("--header", "X-Tenant: a: b", "--base-url", "https://testserver/shelf/")
    (reply,), _ = session(site, [call("me")], *options)
    me = data_of(reply["result"])
    assert (me["user"], me["tenant"]) == ("neighbour", "a: b")
    assert me["url"] == "https://testserver/shelf/me/"


@pytest.mark.parametrize("args", [["--anonymous"], ["--header", "Authorization: Token wrong"]])
def test_views_refuse_a_caller_without_good_credentials(site, args):
    (reply,), _ = session(site, [call("me")], *args)
    assert error_of(reply["result"])["status"] == 401


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ([], "Say who is calling"),
        ([*AS_READER, "--anonymous"], "Say who is calling"),
        (["--user", "nobody"], "no user 'nobody'"),
        (["--anonymous", "--base-url", "https://example.org"], "ALLOWED_HOSTS"),
    ],
)
def test_it_refuses_to_start_on_a_guess(site, args, cause):
    done = site.manage("mcp_stdio", *args, input="")
    assert (done.returncode, done.stdout) == (1, "")
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_the_opening_messages_generate_no_schema(site):
    opening = Peer(revision=LEGACY).message("initialize", {"protocolVersion": LEGACY}) | {"id": 0}
    replies, log = session(site, [Peer().message("server/discover"), opening])
    assert ["result" in reply for reply in replies] == [True, True]
    assert "generating a schema" not in log


def test_nothing_printed_reaches_the_client_even_in_an_ascii_locale(site):
    site = with_env(site, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    (reply,), log = session(site, [call("chatter", "日本")])
    assert (reply["id"], data_of(reply["result"])) == ("日本", {"said": "é\n日本"})
    for source in ("the settings", "the models", "the URLconf", "a view", "a child"):
        assert f"printed by {source}" in log
    assert "written to the descriptor" in log
    assert log.count("generating a schema") == 1


def test_a_child_process_cannot_eat_the_input(running):
    assert "said" in data_of(running.call("chatter"))


def test_calls_in_flight_are_finished_at_the_end_of_input(site):
    replies, _ = session(site, [call("dawdle", number) for number in range(20)])
    assert sorted(reply["id"] for reply in replies) == list(range(20))
    assert all(data_of(reply["result"]) == {"finished": True} for reply in replies)


def test_a_handshake_sets_the_revision_of_legacy_messages_only(site):
    old = Peer(revision="2024-11-05")
    opening = {"protocolVersion": old.revision, "clientInfo": {"name": "old", "version": "1"}}
    messages = [old.message("initialize", opening), old.message("tools/call", {"name": "me"})]
    replies, _ = session(site, [*messages, call("me", 3)])
    results = {reply["id"]: reply["result"] for reply in replies}
    assert (results[2].keys(), data_of(results[2])["client"]) == ({"content"}, "old")
    assert results[3]["structuredContent"]["client"] == "tests"


def test_crlf_and_blank_lines_change_nothing(running):
    running.write(b"\r\n \n" + json.dumps(call("me", "crlf")).encode().ljust(10_000) + b"\r")
    assert data_of(running.read()["result"])["user"] == "reader"


BAD_LINES = {
    "garbage": (b"Content-Length: 12", -32700, None),
    "binary": (b"\xff\x00\xfe", -32700, None),
    "a batch": (b'[{"jsonrpc":"2.0","id":7,"method":"ping"}]', -32600, None),
    "too deep": (b"[" * 4000 + b"]" * 4000, -32700, None),
    "a lone surrogate": (rb'{"jsonrpc":"2.0","id":7,"method":"\ud83d"}', -32700, 7),
    "a byte too long": (b"x" * 10_001, -32600, None),
    "too long, id first": (b'{"jsonrpc":"2.0","id":7,"method":"%b"}' % (b"x" * 10**6), -32600, 7),
    "too long, id last": (
        b'{"method":"%b","jsonrpc":"2.0","id":"a"}' % (b"x" * 10**6),
        -32600,
        "a",
    ),
    "too long, id of a row": (b'{"params":{"a":"%b","id":7}}' % (b"x" * 10**6), -32600, None),
}


@pytest.mark.parametrize("case", BAD_LINES)
def test_a_bad_line_gets_one_error_and_the_next_call_works(running, case):
    line, code, request_id = BAD_LINES[case]
    running.write(line)
    reply = running.read()
    assert (reply["error"]["code"], reply.get("id")) == (code, request_id)
    assert data_of(running.call("me"))["user"] == "reader"


def test_a_view_that_exits_does_not_end_the_server(running):
    assert running.rpc("tools/call", {"name": "leave"})["error"]["code"] == -32603
    assert data_of(running.call("me"))["user"] == "reader"


@pytest.mark.parametrize("round_", [1, 2])
def test_calls_run_side_by_side_and_ids_can_be_used_again(running, round_):
    for request_id in "abcd":
        running.write(call("meet", request_id))
    replies = [running.read() for _ in range(4)]
    assert {reply["id"] for reply in replies} == set("abcd")
    assert {data_of(reply["result"])["place"] for reply in replies} == {0, 1, 2, 3}


def test_a_cancelled_call_stops_and_gets_no_reply(site):
    with site.stdio(*AS_READER, stderr=subprocess.PIPE) as agent:
        agent.write(call("wait", "w", _meta={"progressToken": "p"}))
        assert agent.read()["method"] == "notifications/progress"
        agent.write(call("me", "w"))
        assert "no reply yet" in agent.read()["error"]["message"]
        for request_id in ("unknown", [], None, "w"):
            agent.write(cancel(request_id))
        rest, log = agent.process.communicate(timeout=PATIENCE)
    assert (rest, agent.process.returncode) == (b"", 0)
    assert b"cancelled" in log


def test_a_user_deactivated_between_calls_is_refused(deploy):
    site = deploy(SETTINGS, **ENVIRONMENT)
    with site.stdio(*AS_READER) as agent:
        assert data_of(agent.call("me"))["user"] == "reader"
        script = "User.objects.update(is_active=False)"
        site.manage("shell", "-c", script, check=True)
        assert "not active" in agent.rpc("tools/call", {"name": "me"})["error"]["message"]


@pytest.mark.postgres
def test_a_dropped_database_connection_is_replaced(site, postgres):
    with with_env(site, KEEP_CONNECTIONS="1").stdio(*AS_READER) as agent:
        dropped = set()
        # More calls than there are workers, each of which keeps a connection.
        for _ in range(12):
            dropped.add(pid := data_of(agent.call("backend"))["pid"])
            assert postgres.execute("SELECT pg_terminate_backend(%s, 5000)", [pid]).fetchone()[0]
    assert len(dropped) == 12
