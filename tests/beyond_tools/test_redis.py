"""Two server processes that share a real Redis."""

import signal
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from redis import Redis

from tests.beyond_tools.streams import deploy_site, eventually, gist, listening, redis_server
from tests.support.processes import PATIENCE, free_port

pytestmark = pytest.mark.redis

BOOK = "book://1"


@pytest.fixture(scope="module")
def cluster(deploy, tmp_path_factory):
    """The servers start with no Redis: each test runs its own, on the same port."""
    port, folder = free_port(), tmp_path_factory.mktemp("redis")
    url = f"redis://127.0.0.1:{port}"
    patient = {"bus.redis.TIMEOUT_SECONDS": PATIENCE}
    library = deploy_site(deploy, patient, BUS=f"{url}/1", MAX_WSGI_LISTENERS=4)
    with ExitStack() as stack:
        servers = [stack.enter_context(library.serve(name)) for name in ("gunicorn", "uvicorn")]
        yield SimpleNamespace(
            url=url,
            library=library,
            agents=[stack.enter_context(library.agent(server, "reader")) for server in servers],
            redis=lambda: redis_server(port, folder),
        )


@pytest.mark.parametrize("order", [1, -1], ids=["gunicorn listens", "uvicorn listens"])
def test_a_change_crosses_processes_and_listeners_outlive_a_restart(cluster, order):
    listener, writer = cluster.agents[::order]
    wanted = {"resourceSubscriptions": [BOOK], "toolsListChanged": True}
    with ExitStack() as stack:
        with cluster.redis():
            events = stack.enter_context(listening(listener, **wanted))
            assert gist(next(events)) == "subscriptions/acknowledged"
            writer.call("announce", {"uri": BOOK})
            assert gist(next(events)) == BOOK

        # The write succeeds, though nobody can be told of it yet.
        assert writer.call("announce", {"uri": BOOK})["content"] == []

        with cluster.redis():
            assert [gist(next(events)), gist(next(events))] == ["tools/list_changed", BOOK]
            writer.call("announce")
            assert gist(next(events)) == "tools/list_changed"


def test_a_restart_that_the_writer_slept_through_loses_nothing(cluster):
    writer, listener = cluster.agents
    with cluster.redis():
        writer.call("announce")
    with cluster.redis(), listening(listener, toolsListChanged=True) as events:
        next(events)
        writer.call("announce")
        assert gist(next(events)) == "tools/list_changed"


def test_a_redis_that_stalls_is_left_alone_and_listeners_catch_up(cluster, deploy):
    impatient, listener = deploy_site(deploy, BUS=f"{cluster.url}/1"), cluster.agents[1]
    with (
        cluster.redis(),
        Redis.from_url(cluster.url, socket_timeout=PATIENCE) as redis,
        impatient.serve("gunicorn") as server,
        impatient.agent(server, "reader") as writer,
        listening(listener, resourceSubscriptions=[BOOK]) as events,
    ):
        next(events)
        connections = redis.info()["total_connections_received"]
        redis.client_pause(PATIENCE * 1000, all=False)
        for _ in range(5):
            assert writer.call("announce", {"uri": BOOK})["content"] == []
        # Each attempt that times out costs a connection.
        assert redis.info()["total_connections_received"] - connections < 5
        redis.client_unpause()
        redis.config_resetstat()
        eventually(
            lambda: (
                writer.call("announce", {"uri": "book://2"})
                and "cmdstat_publish" in redis.info("commandstats")
            )
        )
        assert gist(next(events)) == BOOK


def test_a_connection_that_has_gone_silent_is_replaced(cluster, deploy, tmp_path):
    library = deploy_site(deploy, {"bus.redis.QUIET_SECONDS": 0.2}, BUS=f"{cluster.url}/3")
    log = tmp_path / "log"
    with (
        cluster.redis() as process,
        log.open("w") as stderr,
        library.stdio("--user", "reader", stderr=stderr) as agent,
        Redis.from_url(cluster.url, socket_timeout=PATIENCE) as redis,
    ):
        agent.rpc("subscriptions/listen", {"notifications": {"toolsListChanged": True}})
        eventually(lambda: redis.pubsub_channels("*:3"))
        process.send_signal(signal.SIGSTOP)
        eventually(lambda: "cannot reach Redis" in log.read_text())
        process.send_signal(signal.SIGCONT)
        assert gist(agent.read()) == "tools/list_changed"


@pytest.mark.parametrize("junk", [b"{", b'{"a":' + b"[" * 100_000], ids=["cut short", "too deep"])
def test_junk_on_the_channel_does_not_deafen_listeners(cluster, junk):
    agent = cluster.agents[1]
    with (
        cluster.redis(),
        Redis.from_url(cluster.url, socket_timeout=PATIENCE) as redis,
        listening(agent, toolsListChanged=True) as events,
    ):
        next(events)
        redis.publish("django_mcp:1", junk)
        agent.call("announce")
        assert gist(next(events)) == "tools/list_changed"


def test_stdio_ends_the_listener_of_a_user_who_has_been_deactivated(cluster):
    change = (
        "from django_mcp import notify;"
        "User.objects.filter(username='neighbour').update(is_active=False);"
        "notify.tools_changed()"
    )
    with cluster.redis(), cluster.library.stdio("--user", "neighbour") as agent:
        agent.rpc("subscriptions/listen", {"notifications": {"toolsListChanged": True}})
        assert cluster.library.manage("shell", "-c", change).returncode == 0
        reply, cancellation = agent.read(), agent.read()
    assert (reply["id"], reply["result"]["resultType"]) == (1, "complete")
    assert (gist(cancellation), cancellation["params"]) == ("cancelled", {"requestId": 1})


def test_stdio_hears_of_a_web_servers_change_but_not_of_another_projects(cluster, deploy):
    stranger = deploy_site(deploy, BUS=f"{cluster.url}/2")
    with cluster.redis(), cluster.library.stdio("--user", "reader") as agent:
        wanted = {"resourceSubscriptions": [BOOK], "toolsListChanged": True}
        agent.rpc("subscriptions/listen", {"notifications": wanted})
        change = "from django_mcp import notify; notify.tools_changed()"
        assert stranger.manage("shell", "-c", change).returncode == 0
        cluster.agents[0].call("announce", {"uri": BOOK})
        assert gist(agent.read()) == BOOK
