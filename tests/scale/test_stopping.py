"""One of the two servers stops, or Redis does. Run with -s for the counts."""

from collections import ChainMap, Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Event

import httpx2
import pytest

from tests.beyond_tools.streams import eventually, gist, listening
from tests.scale.cluster import NEEDS, SERVERS, Cluster, other_than
from tests.support.agent import data_of, error_of

pytestmark = NEEDS

WRITERS = 8
#: A backstop, which no machine reaches while a server stops. The test's own waits end the load.
MOST_WRITES_EACH = 100_000
#: How many writes each writer makes before a server stops, and how many more after it has.
WRITES_EACH = 12


@pytest.fixture
def cluster(deploy, tmp_path):
    with Cluster(deploy, tmp_path) as cluster:
        yield cluster


def write(client, tool, name):
    """Return the server that acknowledged a write, or None after a 502 or half an answer."""
    try:
        response = client.post("tools/call", {"name": tool, "arguments": {"name": name}})
    except (httpx2.RemoteProtocolError, httpx2.ReadError):
        # Once nginx has passed on the headers, all it can do is hang up.
        return None
    if response.status_code == 502:
        return None
    assert data_of(response.json()["result"])["id"]
    return client.servers[-1]


@pytest.mark.parametrize("how", ["drain", "terminate", "kill"])
def test_stopping_a_server_under_load_loses_and_repeats_no_write(cluster, how):
    cluster.start()
    logs, enough = [{} for _ in range(WRITERS)], Event()

    def keep_writing(writer, log):
        client = cluster.connect()
        # A reload closes nginx's idle connections, perhaps just as a client uses one.
        client.headers["Connection"] = "close"
        while len(log) < MOST_WRITES_EACH and not enough.is_set():
            name = f"Load {writer}.{len(log)}"
            log[name] = write(client, "author_create", name)

    def wait_for_writes():
        """Wait until every writer has ended the write that it is in, and made more."""
        for writer, log, begun in zip(writers, logs, [len(log) + 1 for log in logs], strict=True):
            eventually(partial(has_reached, writer, log, begun + WRITES_EACH))

    def has_reached(writer, log, count):
        return len(log) >= count or writer.done()

    with ThreadPoolExecutor(WRITERS) as pool:
        writers = [pool.submit(keep_writing, *each) for each in enumerate(logs)]
        try:
            wait_for_writes()
            before = {server for log in logs for server in log.copy().values()}
            if how == "drain":
                cluster.mark_down("one")
                wait_for_writes()
            (cluster.kill if how == "kill" else cluster.terminate)("one")
            cluster.wait_for_exit("one")
            wait_for_writes()
        finally:
            enough.set()
    for each in writers:
        each.result()

    outcomes = ChainMap(*logs)
    rows, answers = cluster.authors("Load"), Counter(outcomes.values())
    unanswered = [name for name, server in outcomes.items() if server is None]
    saved = sum(name in rows for name in unanswered)
    print(f"\n{how}: answers by server {dict(answers)}; saved without an answer {saved}")
    assert before == set(SERVERS)
    assert {server for log in logs for server in [*log.values()][-WRITES_EACH:]} == {"two"}
    assert [name for name, server in outcomes.items() if server and name not in rows] == []
    assert set(rows.values()) == {1}
    if how == "drain":
        assert unanswered == []


def hold_a_write(cluster, pool):
    """Return the future of a call that has committed but not answered, and its server."""
    call = pool.submit(write, cluster.connect(), "write_and_wait", "Held")
    return call, eventually(lambda: cluster.redis.lindex("held:Held", 0))


def test_a_drained_server_finishes_its_call_while_the_other_takes_new_ones(cluster):
    client = cluster.start().connect()
    with ThreadPoolExecutor(1) as pool:
        call, server = hold_a_write(cluster, pool)
        cluster.mark_down(server)
        cluster.terminate(server)
        others = {write(client, "author_create", f"New {number}") for number in range(4)}
        cluster.redis.set("release:Held", 1)
    assert (call.result(), others) == (server, {other_than(server)})
    assert cluster.wait_for_exit(server) == 0


@pytest.mark.parametrize(
    ("retries", "copies"),
    [("error timeout;", 1), ("error timeout non_idempotent;", 2)],
    ids=["as documented", "as warned against"],
)
def test_nginx_repeats_a_killed_servers_write_only_if_told_to(cluster, retries, copies):
    cluster.start({"error timeout;": retries})
    with ThreadPoolExecutor(1) as pool:
        call, server = hold_a_write(cluster, pool)
        cluster.kill(server)
        cluster.redis.set("release:Held", 1)
    assert call.result() == (None if copies == 1 else other_than(server))
    assert cluster.authors("Held") == {"Held": copies}


def test_a_write_whose_answer_breaks_off_is_saved_and_not_repeated(cluster):
    client = cluster.start().connect()
    client.headers["Stall-After-Headers"] = "yes"
    client.client.event_hooks["response"].append(lambda response: cluster.kill(client.servers[-1]))
    assert write(client, "author_create", "Cut off") is None
    assert client.servers[-1] in SERVERS
    assert cluster.authors("Cut off") == {"Cut off": 1}


def test_a_client_carries_on_with_the_server_that_is_left(cluster):
    client = cluster.start().connect()
    with client.answered_by("one"):
        call = client.confirmed("Survivor")
    with client.answered_by("one"), listening(client, toolsListChanged=True) as events:
        next(events)
        cluster.kill("one")
        with pytest.raises(httpx2.RemoteProtocolError):
            next(events)
    assert data_of(client.result("tools/call", call)) == {"added": "Survivor"}
    with listening(client, resourceSubscriptions=["book://1"]) as events:
        next(events)
        client.call("retitle", {"id": 1, "name": "Again"})
        assert gist(next(events)) == "book://1"
    assert client.servers[-3:] == ["two"] * 3


def test_without_redis_a_confirmed_call_does_not_run_and_others_do(cluster):
    client = cluster.start().connect()
    call = client.confirmed("Unrecorded")
    cluster.redis_process.kill()
    cluster.redis_process.wait()
    assert client.rpc("tools/call", call)["error"]["code"] == -32603
    assert cluster.authors("Unrecorded") == {}
    assert error_of(client.call("rationed"))["status"] == 500
    assert client.call("retitle", {"id": 1, "name": "Unannounced"})["content"] == []
    assert data_of(client.call("book_retrieve", {"id": 1}))["title"] == "Unannounced"
