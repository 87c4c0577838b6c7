"""A modern request's headers must say what its body says."""

import pytest
from django.urls import path
from rest_framework.decorators import api_view
from rest_framework.response import Response

from django_mcp import describe_route
from tests.support.agent import LEGACY, Agent, data_of, header_text

SCHEMA = {
    "type": "object",
    "properties": {
        "region": {"type": "string", "x-mcp-header": "Region"},
        "shard": {"type": "integer", "x-mcp-header": "Shard"},
        "route": {
            "type": "object",
            "properties": {"fast": {"type": "boolean", "x-mcp-header": "Fast"}},
        },
    },
}


@describe_route(name="echo", body=SCHEMA)
@api_view(["POST"])
def echo(request):
    return Response(request.data)


@pytest.fixture
def call(mount, agent):
    mount(path("echo/", echo))

    def call(headers, arguments=None):
        return agent.post("tools/call", {"name": "echo", "arguments": arguments}, headers=headers)

    return call


def assert_mismatch(response, header):
    reply = response.json()
    assert (response.status_code, reply["id"], reply["error"]["code"]) == (400, 1, -32020)
    assert header in reply["error"]["message"]


@pytest.mark.parametrize(
    ("header", "value"),
    [
        *(("MCP-Protocol-Version", bad) for bad in (None, LEGACY, "2099-01-01")),
        *(("Mcp-Method", bad) for bad in (None, "tools/list", "TOOLS/CALL")),
        *(("Mcp-Name", bad) for bad in (None, "", "other", "ECHO", "echo,echo")),
        *(("Mcp-Name", f"=?base64?{bad}?=") for bad in ("ZWNobw", "ZW!Nobw==", "/w==")),
        ("Mcp-Name", "=?BASE64?ZWNobw==?="),
    ],
)
def test_a_missing_or_different_header_is_refused(call, header, value):
    assert_mismatch(call({header: value}), header)


@pytest.mark.parametrize(
    "headers",
    [{"Mcp-Name": " echo\t"}, {"Mcp-Method": " tools/call "}, {"Mcp-Name": "=?base64?ZWNobw==?="}],
)
def test_a_value_is_trimmed_and_decoded_first(call, headers):
    assert "result" in call(headers).json()


@pytest.mark.parametrize(
    ("arguments", "headers"),
    [
        ({"region": "eu"}, {"Region": "eu"}),
        ({"region": ""}, {"Region": ""}),
        ({"region": " Zürich\n"}, {"Region": header_text(" Zürich\n")}),
        ({"region": "=?base64?ZXU="}, {"Region": "=?base64?ZXU="}),
        ({"shard": 42}, {"Shard": "42"}),
        ({"shard": -42}, {"Shard": "-42.0"}),
        ({"route": {"fast": False}}, {"Fast": "false"}),
        ({"route": {}}, {"Undeclared": "1"}),
    ],
)
def test_an_argument_that_its_header_repeats_goes_through(call, arguments, headers):
    response = call({f"Mcp-Param-{name}": value for name, value in headers.items()}, arguments)
    assert data_of(response.json()["result"]) == arguments


@pytest.mark.parametrize(
    ("arguments", "name", "value"),
    [
        ({"region": "eu"}, "Region", None),
        ({"region": "eu"}, "Region", "EU"),
        ({"region": "eu"}, "Region", "=?base64?ZXU?="),
        ({"region": "é"}, "Region", "é"),
        ({"region": None}, "Region", "eu"),
        (None, "Region", "eu"),
        ({"shard": 42}, "Shard", None),
        ({"shard": 42}, "Shard", "4_2"),
        ({"shard": 2**53}, "Shard", str(2**53 + 1)),
        ({"route": {"fast": True}}, "Fast", "1"),
        ({"route": "x"}, "Fast", "true"),
    ],
)
def test_an_argument_that_differs_from_its_header_is_refused(call, arguments, name, value):
    assert_mismatch(call({f"Mcp-Param-{name}": value}, arguments), f"Mcp-Param-{name}")


def test_a_null_argument_has_no_header(call):
    assert "result" in call({}, {"region": None}).json()


def test_a_legacy_client_is_asked_for_none_of_them(call, reader):
    assert data_of(Agent(reader, revision=LEGACY).call("echo", {"shard": 1})) == {"shard": 1}
