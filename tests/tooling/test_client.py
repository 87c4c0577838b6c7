"""django_mcp.test.MCPClient."""

import uuid
from types import ModuleType

import pytest
from django.contrib.auth.models import Permission, User
from django.core.exceptions import ImproperlyConfigured
from django.test import TestCase
from django.urls import path

from django_mcp import MCPView, Server, describe_route
from django_mcp.test import MCPClient, MCPError
from tests.support.agent import token_header
from tests.support.views import handler, view
from tests.tooling import desk as desk_api


@pytest.fixture
def mcp(desk, reader):
    return MCPClient(user=reader)


class InATestCase(TestCase):
    def test_a_permission_counts_as_soon_as_it_is_granted(self):
        user = User.objects.create_user("clerk")
        client = MCPClient(user=user)
        assert client.call_tool("author_create", {"name": "Anon"}).status == 403
        user.user_permissions.add(Permission.objects.get(codename="add_author"))
        result = client.call_tool("author_create", {"name": "Anon"})
        assert (result.status, result.data["name"]) == (201, "Anon")


def test_a_result_has_data_status_and_content(mcp):
    result = mcp.call_tool("write", {"text": (key := uuid.uuid4())})
    assert (result.data, result.status, result.is_error) == ({"text": str(key)}, 201, False)
    assert result.content == [{"type": "text", "text": f'{{"text":"{key}"}}'}]


def test_data_is_decoded_only_if_it_is_json(mcp):
    assert [mcp.call_tool(name).data for name in ("count", "plain", "picture")] == [
        [1, 2],
        "12",
        None,
    ]


@pytest.mark.parametrize(
    ("name", "arguments", "status"),
    [("vault", {}, 403), ("write", {}, 400), ("whoami", {"odd": 1}, 400), ("crash", {}, 500)],
)
def test_a_failure_is_a_result_as_an_agent_sees_it(mcp, name, arguments, status):
    result = mcp.call_tool(name, arguments)
    assert (result.is_error, result.status, result.data["status"]) == (True, status, status)


def test_a_views_exception_can_be_raised_instead(desk, reader):
    with pytest.raises(ZeroDivisionError):
        MCPClient(reader, raise_request_exception=True).call_tool("crash")


def test_an_unknown_tool_raises(mcp):
    with pytest.raises(MCPError, match="Did you mean 'whoami'") as raised:
        mcp.call_tool("whoam")
    assert raised.value.code == -32602


def test_headers_go_through_the_real_authenticators(desk, reader):
    assert MCPClient(headers=token_header(reader)).call_tool("whoami").data["user"] == "reader"
    for client in (MCPClient(), MCPClient(headers={"Authorization": "Token wrong"})):
        with pytest.raises(MCPError) as raised:
            client.list_tools()
        assert raised.value.status == 401


def test_a_session_works_through_the_client_underneath(desk, reader):
    client = MCPClient()
    client.http.force_login(reader)
    assert client.call_tool("whoami").data["user"] == "reader"


def test_a_user_is_loaded_afresh_and_must_be_active(mcp):
    User.objects.update(is_staff=True)
    assert mcp.call_tool("whoami").data["staff"] is True
    User.objects.update(is_active=False)
    with pytest.raises(PermissionError, match="not active"):
        mcp.call_tool("whoami")


def test_the_endpoints_permissions_apply_to_a_user(mount, reader):
    mount(PERMISSION_CLASSES=["rest_framework.permissions.IsAdminUser"])
    with pytest.raises(MCPError) as raised:
        MCPClient(reader).list_tools()
    assert raised.value.status == 403


def test_it_suits_production_hosts_and_https(mcp, settings):
    assert mcp.call_tool("whoami").data["url"] == "http://testserver/whoami/"
    settings.ALLOWED_HOSTS, settings.SECURE_SSL_REDIRECT = [".example.com"], True
    assert MCPClient(mcp.user).call_tool("whoami").data["url"] == "https://example.com/whoami/"


def test_it_finds_the_only_endpoint_and_is_told_among_several(settings, reader):
    def serve(*endpoints):
        settings.ROOT_URLCONF = urlconf = ModuleType("urls")
        urlconf.urlpatterns = [*desk_api.urlpatterns, *endpoints]

    def names(**options):
        return [tool["name"] for tool in MCPClient(reader, **options).list_tools()]

    one, two = (
        path(f"{name}/mcp/", MCPView.as_view(server=Server(include=[name])))
        for name in ("plain", "write")
    )
    serve(one)
    assert names() == ["plain"]
    serve(one, two)
    assert names(url="/write/mcp/") == ["write"]
    with pytest.raises(ImproperlyConfigured, match="/plain/mcp/, /write/mcp/"):
        names()
    with pytest.raises(MCPError, match="other than the endpoint"):
        names(url="/nowhere/")


def test_the_person_declines_unless_the_test_says_otherwise(mcp, desk):
    assert (mcp.call_tool("shred").status, desk) == (403, [])
    assert (mcp.call_tool("shred", confirm=True).status, desk) == (204, ["shredded"])


def test_forms_are_answered_in_order(mcp):
    assert mcp.call_tool("sign", confirm=True).is_error
    assert mcp.call_tool("sign", answers=[{}, {"text": "Me"}]).data == {"text": "Me"}


def test_progress_is_refused_inside_a_transaction(mcp):
    with pytest.raises(RuntimeError, match="TransactionTestCase"):
        mcp.call_tool("count", progress=print)


@pytest.mark.django_db(transaction=True)
def test_progress_is_reported_in_numbers(mcp):
    reports = []
    result = mcp.call_tool("count", progress=reports.append)
    assert (result.status, result.data) == (200, [1, 2])
    assert [report["progress"] for report in reports] == [1, 1.5]


def test_search_mode_lists_its_own_tools_and_calls_either_way(mount, reader):
    mount(*desk_api.urlpatterns, CATALOG="search")
    client = MCPClient(reader)
    assert "search_tools" in [tool["name"] for tool in client.list_tools()]
    assert client.call_tool("search_tools", {"query": "plain"}).data["tools"][0]["name"] == "plain"
    assert client.call_tool("call_read_tool", {"name": "count"}).data == [1, 2]
    assert client.call_tool("count").data == [1, 2]


def test_resources_and_prompts(mcp):
    assert mcp.read_resource("drawer://é")["contents"][0]["text"] == '{"label":"é"}'
    message = mcp.get_prompt("draft", {"text": "memo"})["messages"][0]
    assert message["content"]["text"] == "Draft a memo."
    with pytest.raises(MCPError) as raised:
        mcp.read_resource("drawer://missing")
    assert raised.value.status == 404


@pytest.mark.parametrize("value", ["north", " é", "=?base64?YQ==?=", True, 3])
def test_it_sends_the_headers_that_a_schema_asks_for(mount, reader, value):
    schema = {"type": "object", "properties": {"a": {"x-mcp-header": "A"}}}
    mount(path("a/", view(post=describe_route(body=schema)(handler()))))
    assert MCPClient(reader).call_tool("post_a", {"a": value}).data["data"] == {"a": value}
