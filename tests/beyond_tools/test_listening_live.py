"""Listening under real servers and on stdio."""

from contextlib import ExitStack

import pytest

from tests.beyond_tools.streams import SUBSCRIPTION, deploy_site, eventually, gist, listening
from tests.support.agent import LEGACY, data_of

BOOK = "book://1"


@pytest.fixture(scope="module")
def library(deploy):
    return deploy_site(deploy, BUS="memory", MAX_LISTENERS=30)


def is_admitted(agent):
    with listening(agent, toolsListChanged=True) as events:
        return "error" not in next(events)


def test_under_asgi_listeners_hold_no_thread_and_no_connection(library):
    with library.serve("uvicorn") as server, library.agent(server, "reader") as agent:
        with ExitStack() as stack:
            streams = []
            for _ in range(30):
                streams.append(stack.enter_context(listening(agent, resourceSubscriptions=[BOOK])))
                assert gist(next(streams[-1])) == "subscriptions/acknowledged"
            assert not is_admitted(agent)
            agent.call("announce", {"uri": BOOK})
            assert [gist(next(events)) for events in streams] == [BOOK] * 30
            eventually(lambda: data_of(agent.call("vitals"))["connections"] == 0)
            eventually(lambda: len(data_of(agent.call("vitals"))["threads"]) < 12)
        eventually(lambda: is_admitted(agent))


def test_under_wsgi_listeners_cannot_take_every_thread(library):
    with (
        library.serve("gunicorn", "--threads", "2") as server,
        library.agent(server, "reader") as agent,
    ):
        with listening(agent, resourceSubscriptions=[BOOK]) as events:
            next(events)
            assert not is_admitted(agent)
            agent.call("announce", {"uri": BOOK})
            assert gist(next(events)) == BOOK
            eventually(lambda: data_of(agent.call("vitals"))["connections"] == 0)
        eventually(lambda: is_admitted(agent))


def test_under_wsgi_a_client_can_hang_up_and_at_once_listen_again(deploy):
    # Only the roll call can free the place, and it goes on for as long as that takes.
    constants = {
        "transports.http.sse.WSGI_KEEP_ALIVE_SECONDS": 3600,
        "transports.http.listening.ROLL_CALLS": 1000,
    }
    library = deploy_site(deploy, constants, BUS="memory")
    with library.serve("gunicorn") as server, library.agent(server, "reader") as agent:
        assert [is_admitted(agent) for _ in range(5)] == [True] * 5


def test_a_worker_with_one_thread_neither_offers_nor_serves_listening(library):
    with (
        library.serve("gunicorn", "--threads", "1") as server,
        library.agent(server, "reader") as agent,
    ):
        assert agent.result("server/discover")["capabilities"]["tools"] == {}
        assert agent.rpc("subscriptions/listen", {"notifications": {}})["error"]["code"] == -32601


def announce(agent, uri=None):
    """Make a change that is heard of, and return the one notification, whichever comes first."""
    agent.write(
        agent.message("tools/call", {"name": "announce", "arguments": uri and {"uri": uri}})
    )
    (notification,) = (message for message in (agent.read(), agent.read()) if "id" not in message)
    return notification


def test_stdio_listens_until_cancelled_and_holds_no_worker(library):
    with library.stdio("--user", "reader") as agent:
        wanted = {"resourceSubscriptions": [BOOK, "library://ledger"]}
        # More than there are workers.
        acknowledgements = [
            agent.rpc("subscriptions/listen", {"notifications": wanted})["params"]
            for _ in range(12)
        ]
        assert acknowledgements[0]["notifications"] == {"resourceSubscriptions": [BOOK]}
        *others, kept = (params["_meta"][SUBSCRIPTION] for params in acknowledgements)
        for request_id in others:
            cancel = {"method": "notifications/cancelled", "params": {"requestId": request_id}}
            agent.write({"jsonrpc": "2.0", **cancel})
        assert announce(agent, BOOK)["params"] == {"uri": BOOK, "_meta": {SUBSCRIPTION: kept}}
        agent.process.stdin.close()
        assert agent.process.stdout.read() == b""
        assert agent.process.wait(60) == 0


def test_a_legacy_client_subscribes_on_stdio(library):
    with library.stdio("--user", "reader", revision=LEGACY) as agent:
        capabilities = agent.initialize()["capabilities"]
        assert capabilities["resources"] == {"listChanged": True, "subscribe": True}
        for uri, code in [("library://ledger", -32602), ("book://99999", -32002)]:
            assert agent.rpc("resources/subscribe", {"uri": uri})["error"]["code"] == code
        assert agent.result("resources/subscribe", {"uri": BOOK}) == {}
        assert announce(agent, BOOK)["params"] == {"uri": BOOK}
        assert agent.result("resources/unsubscribe", {"uri": BOOK}) == {}
        agent.call("announce", {"uri": BOOK})
        assert gist(announce(agent)) == "tools/list_changed"
