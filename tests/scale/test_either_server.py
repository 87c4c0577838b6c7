"""Whichever server nginx picks, the answer is the same."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from anyio import fail_after
from httpx2 import AsyncClient
from mcp import Client, types
from mcp.client.streamable_http import streamable_http_client

from tests.beyond_tools.streams import eventually, gist, listening, stream
from tests.scale.cluster import NEEDS, SERVERS, YES, Cluster, other_than
from tests.support.agent import LEGACY, MODERN, data_of, error_of
from tests.support.processes import PATIENCE

pytestmark = NEEDS
either = pytest.mark.parametrize("server", SERVERS)


@pytest.fixture(scope="module")
def cluster(deploy, tmp_path_factory):
    with Cluster(deploy, tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster.start()


@either
@pytest.mark.parametrize("revision", [MODERN, LEGACY])
def test_one_server_reads_what_the_other_wrote(cluster, server, revision):
    client = cluster.connect(revision=revision)
    with client.answered_by(server):
        author = data_of(client.call("author_create", {"name": f"Read {server} {revision}"}))
    with client.answered_by(other_than(server)):
        assert data_of(client.call("author_retrieve", {"id": author["id"]})) == author


def test_both_servers_list_the_same_tools(cluster):
    client = cluster.connect()
    assert list(client.list_tools().items()) == list(client.list_tools().items())
    assert set(client.servers) == set(SERVERS)


def test_nginx_lets_through_as_large_a_message_as_the_endpoint_takes(cluster):
    client = cluster.connect()
    padding = {"_meta": {"com.example/padding": "x" * (4 * 1024 * 1024 - 1000)}}
    assert "tools" in client.result("tools/list", padding)


@either
def test_one_server_takes_the_answer_to_the_others_question_and_only_once(cluster, server):
    client, name = cluster.connect(), f"Asked by {server}"
    with client.answered_by(server):
        call = client.confirmed(name)
    assert cluster.authors(name) == {}
    with client.answered_by(other_than(server)):
        assert data_of(client.result("tools/call", call)) == {"added": name}
    for each in SERVERS:
        with client.answered_by(each):
            assert "used already" in client.rpc("tools/call", call)["error"]["message"]
    assert cluster.authors(name) == {name: 1}


def test_a_confirmation_sent_to_both_servers_at_once_runs_once(cluster):
    clients = [cluster.connect() for _ in range(8)]
    names = [f"Raced {number}" for number in range(10)]
    with ThreadPoolExecutor(len(clients)) as pool:
        for name in names:
            call = clients[0].confirmed(name)
            sent = [pool.submit(client.rpc, "tools/call", call) for client in clients]
            assert Counter("result" in reply.result() for reply in sent) == {True: 1, False: 7}
            assert {client.servers[-1] for client in clients} == set(SERVERS)
    assert cluster.authors("Raced") == dict.fromkeys(names, 1)


@pytest.mark.anyio
async def test_the_official_client_confirms_across_servers(cluster):
    servers = []

    async def note(response):
        if response.request.headers["Mcp-Method"] == "tools/call":
            servers.append(response.headers["Served-By"])

    async def agree(context, params):
        return types.ElicitResult(**YES)

    options = {"headers": cluster.library.headers("reader"), "event_hooks": {"response": [note]}}
    with fail_after(PATIENCE):
        async with AsyncClient(**options, trust_env=False) as http:
            transport = streamable_http_client(f"{cluster.url}/mcp", http_client=http)
            async with Client(transport, elicitation_callback=agree) as client:
                result = await client.call_tool("add_author", {"name": "Official"})
    assert result.structured_content == {"added": "Official"}
    assert sorted(servers) == sorted(SERVERS)


def steps(client, job):
    call = {"name": "steps", "arguments": {"job": job}, "_meta": {"progressToken": 1}}
    return stream(client, "tools/call", call)


@either
def test_progress_passes_nginx_while_the_view_still_runs(cluster, server):
    client, job = cluster.connect(), f"watched-{server}"
    with client.answered_by(server), steps(client, job) as events:
        assert next(events)["params"]["progress"] == 1
        assert not cluster.redis.exists(f"outcome:{job}")
        cluster.redis.set(f"release:{job}", 1)
        second, reply = events
    assert second["params"]["progress"] == 2
    assert data_of(reply["result"]) == {"job": job}


@either
def test_hanging_up_on_nginx_cancels_the_call(cluster, server):
    client, job = cluster.connect(), f"abandoned-{server}"
    with client.answered_by(server), steps(client, job) as events:
        next(events)
    assert eventually(lambda: cluster.redis.get(f"outcome:{job}")) == "cancelled"


def test_a_change_on_either_server_reaches_the_listeners_of_both_once_committed(cluster):
    client, streams = cluster.connect(), []
    with ExitStack() as stack:
        for server in SERVERS:
            with client.answered_by(server):
                wanted = listening(client, resourceSubscriptions=["book://1", "book://2"])
                streams.append(stack.enter_context(wanted))
            assert gist(next(streams[-1])) == "subscriptions/acknowledged"
        writer = cluster.connect()
        for book, server in enumerate(SERVERS, 1):
            with writer.answered_by(server), ThreadPoolExecutor(1) as pool:
                pool.submit(writer.call, "retitle", {"id": book, "name": f"By {server}"})
                assert [gist(next(events)) for events in streams] == [f"book://{book}"] * 2
                read = client.result("resources/read", {"uri": f"book://{book}"})
                assert f"By {server}" in read["contents"][0]["text"]


def test_a_throttle_counts_both_servers_and_rest_together_whatever_address_is_claimed(cluster):
    client, url = cluster.connect(), f"{cluster.url}/rationed/"
    for number in range(3):
        client.headers["X-Forwarded-For"] = f"192.0.2.{number}"
        assert data_of(client.call("rationed")) == {"url": url}
    assert set(client.servers) == set(SERVERS)
    assert client.client.get(url, headers=client.headers).json() == {"url": url}
    for server in SERVERS:
        with client.answered_by(server):
            assert error_of(client.call("rationed"))["status"] == 429
    assert client.client.get(url, headers=client.headers).status_code == 429
