"""Each client gets what its revision knows, and no more."""

import pytest
from django.http import HttpResponse
from django.urls import path
from rest_framework import serializers

from django_mcp import describe_route
from tests.dispatch.both_ways import view_of, who
from tests.support.agent import LEGACY, LEGACY_REVISIONS, MODERN, Agent, data_of

MODERN_ONLY = {"resultType", "ttlMs", "cacheScope", "_meta"}


class Person(serializers.Serializer):
    user = serializers.CharField()


@pytest.fixture
def tools(mount):
    me = describe_route(name="me", methods=["get"], title="Me", output=Person)(view_of(who))
    sound = view_of(lambda request: HttpResponse(b"RIFF", content_type="audio/wav"))
    mount(path("me/", me), path("bell/", describe_route(name="bell", methods=["get"])(sound)))


@pytest.mark.parametrize("revision", LEGACY_REVISIONS)
def test_the_handshake_echoes_a_legacy_revision(reader, revision):
    result = Agent(reader, revision=revision).initialize()
    assert result["protocolVersion"] == revision
    assert result["serverInfo"] == {"name": "Lending library", "version": "1.0.0"}
    assert result.keys() == {"protocolVersion", "serverInfo", "capabilities", "instructions"}


@pytest.mark.parametrize("wanted", [MODERN, "1999-01-01"])
def test_the_handshake_otherwise_offers_the_newest_legacy_revision(reader, wanted):
    response = Agent(reader, revision=LEGACY).post(
        "initialize", {"protocolVersion": wanted}, headers={"MCP-Protocol-Version": None}
    )
    assert response.json()["result"]["protocolVersion"] == LEGACY
    assert "Mcp-Session-Id" not in response


def test_discovery_names_every_revision_and_is_private(agent):
    result = agent.result("server/discover")
    assert set(result["supportedVersions"]) == {MODERN, *LEGACY_REVISIONS}
    assert (result["resultType"], result["cacheScope"]) == ("complete", "private")
    assert result["_meta"]["io.modelcontextprotocol/serverInfo"]["name"] == "Lending library"


@pytest.mark.parametrize(
    ("revision", "in_definition", "in_result", "sound"),
    [
        ("2024-11-05", set(), set(), "resource"),
        ("2025-03-26", {"annotations"}, set(), "audio"),
        ("2025-06-18", {"annotations", "title", "outputSchema"}, {"structuredContent"}, "audio"),
        (LEGACY, {"annotations", "title", "outputSchema"}, {"structuredContent"}, "audio"),
    ],
)
def test_a_legacy_client_gets_only_what_it_knows(
    tools, reader, revision, in_definition, in_result, sound
):
    agent = Agent(reader, revision=revision)
    assert agent.result("tools/list").keys() == {"tools"}
    assert agent.list_tools()["me"].keys() == {"name", "description", "inputSchema", *in_definition}
    result = agent.call("me")
    assert result.keys() == {"content", *in_result}
    assert data_of(result) == {"user": "reader"}
    assert [block["type"] for block in agent.call("bell")["content"]] == [sound]


def test_an_old_client_takes_nothing_away_from_the_next(tools, reader, agent):
    Agent(reader, revision="2024-11-05").list_tools()
    assert agent.list_tools()["me"].keys() >= {"annotations", "title", "outputSchema"}
    assert agent.result("tools/list").keys() == {"tools", *MODERN_ONLY}


def test_without_a_header_the_revision_is_that_of_march_2025(tools, reader):
    agent = Agent(reader, revision=LEGACY)
    listing = agent.post("tools/list", headers={"MCP-Protocol-Version": None}).json()["result"]
    assert listing == Agent(reader, revision="2025-03-26").result("tools/list")


def test_a_legacy_ping_gets_an_empty_result(reader):
    assert Agent(reader, revision=LEGACY).result("ping") == {}


@pytest.mark.parametrize(
    ("revision", "method", "status"),
    [
        *((MODERN, method, 404) for method in ("initialize", "ping", "logging/setLevel", "x")),
        # To a legacy client, 404 would mean that its session has expired.
        *((LEGACY, method, 200) for method in ("server/discover", "subscriptions/listen", "x")),
    ],
)
def test_a_method_of_the_other_era_is_not_found(reader, revision, method, status):
    response = Agent(reader, revision=revision).post(method)
    reply = response.json()
    assert (response.status_code, reply["id"], reply["error"]["code"]) == (status, 1, -32601)


def test_an_unknown_revision_is_told_the_supported_ones(reader, agent):
    response = Agent(reader, revision="2099-01-01").post("no/such/method")
    error = response.json()["error"]
    assert (response.status_code, error["code"]) == (400, -32022)
    supported = agent.result("server/discover")["supportedVersions"]
    assert error["data"] == {"supported": supported, "requested": "2099-01-01"}


@pytest.mark.parametrize("method", ["initialize", "tools/list", "tools/call"])
def test_legacy_clients_can_be_turned_away(settings, reader, agent, method):
    settings.DJANGO_MCP = {"LEGACY_CLIENTS": False}
    response = Agent(reader, revision=LEGACY).post(method, {"name": "book_list"})
    error = response.json()["error"]
    assert (response.status_code, error["code"]) == (400, -32022)
    assert error["data"] == {"supported": [MODERN], "requested": LEGACY}
    assert agent.result("server/discover")["supportedVersions"] == [MODERN]
