"""The endpoint's statuses, errors and limits."""

import io
import json

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.test import Client

from testproject.library.models import Author
from tests.support.agent import LEGACY, MODERN, Agent, data_of, token_header


@pytest.fixture
def client(reader):
    return Client(headers=token_header(reader))


def post(client, body, **options):
    return client.post("/mcp/", body, **{"content_type": "application/json"} | options)


def call_with(arguments):
    message = b'{"jsonrpc":"2.0","id":1,"method":"tools/call","params":%b}'
    return message % (b'{"name":"book_list","arguments":%b}' % arguments)


def status_and_code(response):
    return response.status_code, response.json()["error"]["code"]


@pytest.mark.parametrize("url", ["/mcp", "/mcp/"])
def test_both_spellings_answer_without_a_redirect(reader, url):
    assert Agent(reader, url=url).post("tools/list").status_code == 200


@pytest.mark.parametrize("accept", [None, "*/*", "application/json", "text/html"])
def test_the_reply_is_json_whatever_is_accepted(agent, accept):
    response = agent.post("tools/list", headers={"Accept": accept})
    assert (response.status_code, response["Content-Type"]) == (200, "application/json")


@pytest.mark.parametrize("method", ["GET", "DELETE", "PUT", "OPTIONS", "HEAD"])
def test_only_post_is_allowed(client, method):
    response = client.generic(method, "/mcp/", headers={"Accept": "text/event-stream"})
    assert (response.status_code, response["Allow"]) == (405, "POST")


@pytest.mark.parametrize("kind", ["text/plain", "application/x-www-form-urlencoded", ""])
def test_a_body_that_is_not_declared_json_is_refused(client, kind):
    assert post(client, call_with(b"{}"), content_type=kind).status_code == 415


@pytest.mark.parametrize("kind", ["application/json; charset=utf-8", "Application/JSON"])
def test_json_may_be_declared_as_clients_do(client, kind):
    assert post(client, call_with(b"{}"), content_type=kind).status_code == 200


@pytest.mark.parametrize(
    "message",
    [
        {"method": "notifications/initialized"},
        {"method": "notifications/cancelled", "params": {"requestId": []}},
        {"method": "tools/call", "params": {"name": "author_create", "arguments": {"name": "X"}}},
        {"id": 1, "result": {}},
    ],
)
def test_what_is_no_request_gets_202_and_does_nothing(librarian, message):
    response = post(Client(headers=token_header(librarian)), {"jsonrpc": "2.0", **message})
    assert (response.status_code, response.content) == (202, b"")
    assert not Author.objects.exists()


def test_a_session_id_is_ignored(agent):
    response = agent.post("tools/list", headers={"Mcp-Session-Id": "1", "Last-Event-ID": "1"})
    assert response.status_code == 200
    assert "Mcp-Session-Id" not in response


UNREADABLE = {
    "empty": (b"", -32700),
    "cut short": (call_with(b"{}")[:-1], -32700),
    "invalid UTF-8": (call_with(b'{"search":"\xff"}'), -32700),
    "NaN": (call_with(b'{"page":NaN}'), -32700),
    "a lone surrogate": (call_with(rb'{"search":"\ud83d"}'), -32700),
    "a number of 100,000 digits": (call_with(b'{"page":%b}' % (b"9" * 100_000)), -32700),
    "nested 101 deep": (call_with(b"[" * 99 + b"]" * 99), -32700),
    "nested 100,000 deep": (call_with(b"[" * 100_000 + b"]" * 100_000), -32700),
    "a batch": (b"[%b]" % call_with(b"{}"), -32600),
    "an empty batch": (b"[]", -32600),
    "a scalar": (b"1", -32600),
    "a null id": (b'{"jsonrpc":"2.0","id":null,"method":"ping"}', -32600),
}


@pytest.mark.parametrize("case", UNREADABLE)
def test_an_unreadable_message_gets_400_and_no_id(client, case):
    body, code = UNREADABLE[case]
    response = client.generic("POST", "/mcp/", body, CONTENT_TYPE="application/json")
    assert status_and_code(response) == (400, code)
    assert "id" not in response.json()


@pytest.mark.parametrize("revision", [MODERN, LEGACY])
@pytest.mark.parametrize(
    "params",
    [
        {},
        {"name": "no_such_tool"},
        *({"name": bad} for bad in (None, 1, [], {})),
        *({"name": "book_list", "arguments": bad} for bad in ([], 1, True)),
    ],
    ids=str,
)
def test_malformed_params_and_unknown_tools_are_invalid_params(reader, revision, params):
    response = Agent(reader, revision=revision).post("tools/call", params)
    assert status_and_code(response) == (200, -32602)
    assert response.json()["id"] == 1


@pytest.mark.parametrize("arguments", [{}, {"arguments": None}])
def test_arguments_may_be_absent_or_null(agent, arguments):
    assert data_of(agent.result("tools/call", {"name": "book_list", **arguments}))["count"] == 0


@pytest.mark.parametrize("key", ["protocolVersion", "clientCapabilities"])
def test_a_modern_request_must_have_its_metadata(agent, key):
    response = agent.post("tools/list", {"_meta": {f"io.modelcontextprotocol/{key}": None}})
    assert status_and_code(response) == (400, -32602)
    assert key in response.json()["error"]["message"]


def test_a_modern_request_need_not_name_its_client(agent):
    assert agent.result("tools/list", {"_meta": {"io.modelcontextprotocol/clientInfo": None}})


def test_an_error_does_not_repeat_a_huge_name(reader):
    agent = Agent(reader, revision=LEGACY)
    assert len(agent.post("x" * 100_000).content) < 500
    assert len(agent.post("tools/call", {"name": "x" * 100_000}).content) < 500


@pytest.mark.parametrize(("size", "status"), [(4 * 2**20, 200), (4 * 2**20 + 1, 413)])
def test_the_size_limit_is_ours_and_not_djangos(client, size, status):
    assert post(client, call_with(b"{}").ljust(size)).status_code == status


def test_a_body_over_the_limit_is_not_read(client, settings):
    settings.DJANGO_MCP = {"MAX_REQUEST_BYTES": 1000}
    body = io.BytesIO(b" " * 2000)
    response = post(client, body.getvalue(), **{"wsgi.input": body})
    assert (response.status_code, body.tell()) == (413, 0)
    assert "1,000 bytes" in response.json()["error"]["message"]


@pytest.mark.parametrize(("size", "status"), [(1000, 200), (10**6, 413)])
def test_a_chunked_body_is_read_up_to_the_limit(client, settings, size, status):
    settings.DJANGO_MCP = {"MAX_REQUEST_BYTES": 1000}
    body = io.BytesIO(call_with(b"{}").ljust(size))
    environ = {"wsgi.input": body, "wsgi.input_terminated": True}
    response = client.generic("POST", "/mcp/", CONTENT_TYPE="application/json", **environ)
    assert response.status_code == status
    assert body.tell() <= 1001


def read_bodies(get_response):
    def middleware(request):
        before = request.body
        response = get_response(request)
        response["X-Same-Body"] = json.dumps(request.body == before)
        return response

    return middleware


def test_middleware_may_read_the_body(client, settings):
    settings.MIDDLEWARE = [*settings.MIDDLEWARE, f"{__name__}.read_bodies"]
    response = post(client, call_with(b"{}"))
    assert data_of(response.json()["result"])["count"] == 0
    assert response["X-Same-Body"] == "true"


def test_a_misspelt_setting_serves_nothing(settings, librarian):
    settings.DJANGO_MCP = {"READONLY": True}
    with pytest.raises(ImproperlyConfigured, match="READ_ONLY"):
        Agent(librarian).call("author_create", {"name": "Bram Stoker"})
    assert not Author.objects.exists()
