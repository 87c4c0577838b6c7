import json
import threading
import uuid
from contextlib import ExitStack, closing
from contextvars import ContextVar
from decimal import Decimal
from http.client import HTTPConnection
from math import inf, nan
from urllib.parse import urlsplit

import pytest
from django.urls import path
from rest_framework.decorators import api_view
from rest_framework.response import Response

from django_mcp import Caller, Server, describe_route, get_context
from django_mcp.transports.http.outbox import CAPACITY
from django_mcp.transports.http.progress import WORKERS
from tests.beyond_tools.streams import deploy_site, events_of, eventually, stream
from tests.support.agent import LEGACY, MODERN, Agent, data_of

TOKEN = {"_meta": {"progressToken": 0}}
FIRST = {"progressToken": 0, "progress": 1, "total": 2, "message": "Started"}
SECOND = {"progressToken": 0, "progress": 2, "total": 2}
BOTH_ERAS = pytest.mark.parametrize("revision", [MODERN, LEGACY])


@pytest.fixture(scope="module")
def library(deploy):
    return deploy_site(deploy)


@pytest.fixture(scope="module", params=["gunicorn", "uvicorn"])
def server(request, library):
    with library.serve(request.param) as server:
        yield server


@pytest.fixture
def remote(library, server):
    with library.agent(server, "reader") as agent:
        yield agent


@pytest.fixture
def job():
    return uuid.uuid4().hex


def steps(job, quietly=False):
    return {
        "name": "steps",
        "arguments": {"job": job},
        "_meta": {"progressToken": 0, "quietly": quietly},
    }


def vitals(agent):
    return data_of(agent.call("vitals"))


@BOTH_ERAS
def test_progress_arrives_while_the_view_runs(remote, job, revision):
    remote.revision = revision
    with stream(remote, "tools/call", steps(job)) as events:
        assert next(events)["params"] == FIRST
        assert job not in vitals(remote)["outcomes"]
        remote.call("release", {"job": job})
        second, reply = events
    assert second["params"] == SECOND
    assert data_of(reply["result"])["books"] > 0
    eventually(lambda: vitals(remote)["connections"] == 0)


def test_hanging_up_cancels(remote, job):
    with stream(remote, "tools/call", steps(job)) as events:
        next(events)
    assert eventually(lambda: vitals(remote)["outcomes"].get(job)) == "cancelled"
    eventually(lambda: vitals(remote)["connections"] == 0)


def test_hanging_up_before_the_stream_opens_cancels(remote, job):
    body = json.dumps(message := remote.message("tools/call", steps(job, quietly=True)))
    headers = {"Content-Type": "application/json", **remote.headers_for(message)}
    with closing(HTTPConnection(urlsplit(remote.url).netloc)) as connection:
        connection.request("POST", "/mcp/", body, headers)
        eventually(lambda: job in vitals(remote)["started"])
    assert eventually(lambda: vitals(remote)["outcomes"].get(job)) == "cancelled"


def test_a_legacy_client_that_hangs_up_has_not_cancelled(remote, job):
    remote.revision = LEGACY
    with stream(remote, "tools/call", steps(job)) as events:
        next(events)
    # Once a later hang-up has been noticed, so has this one.
    remote.revision = MODERN
    with stream(remote, "tools/call", steps(f"{job}-later")) as events:
        next(events)
    eventually(lambda: f"{job}-later" in vitals(remote)["outcomes"])
    remote.call("release", {"job": job})
    assert eventually(lambda: vitals(remote)["outcomes"].get(job)) == "finished"


@pytest.mark.parametrize(
    "command", [["gunicorn", "--threads", str(WORKERS + 8)], ["uvicorn"]], ids=lambda args: args[0]
)
def test_with_every_worker_busy_a_call_is_answered_without_progress(library, job, command):
    # A server of its own, in which no earlier test's call can still hold a worker.
    with (
        library.serve(*command) as server,
        library.agent(server, "reader") as remote,
        ExitStack() as streams,
    ):
        for _ in range(WORKERS):
            events = streams.enter_context(stream(remote, "tools/call", steps(job)))
            assert next(events)["params"] == FIRST
        remote.call("release", {"job": f"{job}-extra"})
        assert "result" in remote.post("tools/call", steps(f"{job}-extra")).json()
        assert sum(name.startswith("mcp_") for name in vitals(remote)["threads"]) == WORKERS
        remote.call("release", {"job": job})
        eventually(lambda: vitals(remote)["connections"] == 0)


def test_a_view_that_exits_still_ends_the_stream(remote):
    with stream(remote, "tools/call", {"name": "leave", **TOKEN}) as events:
        assert list(events)[-1]["error"]["code"] == -32603


@BOTH_ERAS
def test_stdio_streams_and_cancels(library, job, revision):
    with library.stdio("--user", "reader", revision=revision) as agent:
        if revision == LEGACY:
            agent.initialize()
        agent.write(request := agent.message("tools/call", steps(job)))
        assert agent.read()["params"] == FIRST
        cancel = {"method": "notifications/cancelled", "params": {"requestId": request["id"]}}
        agent.write({"jsonrpc": "2.0", **cancel})
        # Any further message about the call would be read here, in place of a reply.
        assert eventually(lambda: vitals(agent)["outcomes"]) == {job: "cancelled"}


def serve(mount, function, progress=True):
    view = api_view(["GET"])(lambda request: Response(function(get_context(request))))
    mount(path("work/", describe_route(name="work", progress=progress)(view)))


@pytest.mark.parametrize(
    ("progress", "meta", "accept"),
    [(False, TOKEN, "*/*"), (True, {}, "*/*"), (True, TOKEN, "application/json")],
    ids=["another route", "no token", "a client that takes no stream"],
)
def test_other_calls_are_plain_json_on_the_same_thread(mount, agent, progress, meta, accept):
    serve(mount, lambda context: context.progress(1) or threading.get_ident(), progress)
    response = agent.post("tools/call", {"name": "work", **meta}, headers={"Accept": accept})
    assert data_of(response.json()["result"]) == threading.get_ident()


@pytest.mark.django_db(transaction=True)
def test_a_slow_reader_loses_old_progress_but_not_the_result(mount, agent, monkeypatch):
    monkeypatch.setattr("django_mcp.tools.calls.progress.FREE_REPORTS", 10_000)
    streaming, finished = threading.Event(), threading.Event()

    def flood(context):
        context.progress(0)
        streaming.wait(60)
        for done in range(1, 2001):
            context.progress(done)
        finished.set()
        return "Done"

    serve(mount, flood)
    response = agent.post("tools/call", {"name": "work", **TOKEN})
    streaming.set()
    finished.wait(60)
    *reports, reply = events_of(response)
    assert len(reports) <= CAPACITY + 1
    assert (reports[-1]["params"]["progress"], data_of(reply["result"])) == (2000, "Done")


batch = ContextVar("batch", default=None)
saved = []


def save_in_batches(get_response):
    """As django-reversion does: a nested request adds to the batch, and the outermost saves it."""

    def middleware(request):
        if batch.get() is not None:
            return get_response(request)
        token = batch.set([])
        response = get_response(request)
        saved.extend(batch.get())
        batch.reset(token)
        return response

    return middleware


@pytest.mark.django_db(transaction=True)
def test_middleware_finishes_its_work_for_a_call_that_outlasts_the_request(mount, settings, agent):
    streaming = threading.Event()
    settings.MIDDLEWARE = [*settings.MIDDLEWARE, f"{__name__}.save_in_batches"]
    serve(mount, lambda context: streaming.wait(60) and batch.get().append("change"))
    response = agent.post("tools/call", {"name": "work", **TOKEN})
    streaming.set()
    assert "result" in list(events_of(response))[-1]
    assert saved == ["change"]


def test_no_stream_opens_for_a_stranger(mount):
    serve(mount, lambda context: pytest.fail("The view ran."))
    assert Agent().post("tools/call", {"name": "work", **TOKEN}).status_code == 401


def test_in_process_progress_only_rises_and_stops_when_cancelled(mount, reader):
    sent, cancel = [], threading.Event()

    def work(context):
        for done in (1, 1, 0, 2):
            context.progress(done)
        cancel.set()
        context.progress(3)
        return context.cancelled

    serve(mount, work)
    result = Server().call_tool(
        "work", {}, Caller.local(user=reader), send=sent.append, cancel=cancel
    )
    assert ([message["params"]["progress"] for message in sent], data_of(result)) == ([1, 2], True)


def reports_of(mount, user, work):
    sent = []
    serve(mount, work)
    assert (
        not Server().call_tool("work", {}, Caller.local(user=user), send=sent.append).get("isError")
    )
    return [message["params"] for message in sent]


def test_a_tight_loop_cannot_flood_the_client(mount, reader, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr("django_mcp.tools.calls.progress.monotonic", lambda: clock[0])

    def work(context):
        for done in range(1, 10_001):
            context.progress(done, 10_000)
            clock[0] += done == 5000

    sent = [report["progress"] for report in reports_of(mount, reader, work)]
    assert sent == [*range(1, 101), *range(5001, 5021), 10_000]


def test_whatever_a_view_reports_is_sent_as_valid_json(mount, reader):
    def work(context):
        for done in (inf, nan, Decimal("0.5")):
            context.progress(done, inf, "caf\udce9.txt")

    expected = {"progressToken": 0, "progress": 0.5, "message": "caf?.txt"}
    assert reports_of(mount, reader, work) == [expected]
