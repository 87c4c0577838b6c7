"""Whom the endpoint lets in."""

import pytest
from django.core.exceptions import PermissionDenied
from django.http import Http404
from django.urls import path
from rest_framework.authentication import SessionAuthentication, TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import IsAdminUser
from rest_framework.throttling import UserRateThrottle

from django_mcp import MCPView, Server
from tests.dispatch.both_ways import view_of
from tests.support.agent import LEGACY, Agent, data_of, error_of

pytestmark = pytest.mark.django_db


@pytest.fixture
def public():
    return path("open/", view_of(lambda request: {"open": True}, permission_classes=[]))


@pytest.mark.parametrize("method", ["initialize", "ping", "tools/list", "tools/call", "unknown"])
def test_it_is_closed_by_default_even_for_a_public_view(mount, public, method):
    mount(public, EXPOSE="all")
    response = Agent(revision=LEGACY).post(method, {"name": "get_open"})
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Token")
    assert response["Cache-Control"] == "no-store"


def test_it_challenges_even_when_sessions_come_first(settings):
    settings.DJANGO_MCP = {"AUTHENTICATION_CLASSES": [SessionAuthentication, TokenAuthentication]}
    response = Agent().post("tools/list")
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Token")


def test_opening_it_opens_no_view(mount, public):
    mount(public, path("closed/", view_of(dict)), EXPOSE="all", PERMISSION_CLASSES=[])
    assert data_of(Agent().call("get_open")) == {"open": True}
    assert error_of(Agent().call("get_closed"))["status"] == 401


def test_a_second_endpoint_has_a_policy_of_its_own(mount, public, reader, librarian):
    staff = MCPView.as_view(server=Server(permission_classes=[IsAdminUser]))
    mount(public, path("staff/", staff), EXPOSE="all")
    assert Agent(reader, url="/staff/").post("tools/list").status_code == 403
    assert Agent(librarian, url="/staff/").list_tools().keys() == {"get_open", "post_open"}
    assert Agent(reader).post("tools/list").status_code == 200


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (Http404("No such key."), 404, "No such key."),
        (PermissionDenied("Suspended."), 403, "Suspended."),
        (AuthenticationFailed({"reason": "Stale."}), 401, '{"reason": "Stale."}'),
    ],
)
def test_an_authenticator_may_refuse_in_any_way_that_drf_takes(settings, error, status, message):
    class Refusing(TokenAuthentication):
        def authenticate(self, request):
            raise error

    settings.DJANGO_MCP = {"AUTHENTICATION_CLASSES": [Refusing]}
    response = Agent().post("tools/list")
    assert (response.status_code, response.json()["error"]["message"]) == (status, message)


class TwiceAMinute(UserRateThrottle):
    rate = "2/minute"


def test_its_own_throttle_answers_429(settings, agent):
    settings.DJANGO_MCP = {"THROTTLE_CLASSES": [TwiceAMinute]}
    responses = [agent.post("tools/call", {"name": "book_list"}) for _ in range(3)]
    assert [response.status_code for response in responses] == [200, 200, 429]
    assert 0 < int(responses[-1]["Retry-After"]) <= 60


def test_an_inner_request_cannot_reach_it(mount, agent):
    endpoint = MCPView.as_view()
    mount(path("loop/", view_of(lambda request: endpoint(request._request))), EXPOSE="all")
    assert error_of(agent.call("post_loop"))["status"] == 403


@pytest.mark.parametrize(
    ("origin", "status"),
    [
        ("http://testserver", 200),
        ("https://app.example.com", 200),
        ("https://a.b.example.net", 200),
        ("https://trusted.example.org", 200),
        ("https://testserver", 403),
        ("http://testserver:81", 403),
        ("http://app.example.com", 403),
        ("https://app.example.com.example.org", 403),
        ("https://notexample.net", 403),
        ("null", 403),
        ("", 403),
        ("http://[", 403),
    ],
)
def test_an_origin_must_be_the_sites_own_or_listed(settings, agent, origin, status):
    settings.DJANGO_MCP = {"ALLOWED_ORIGINS": ["https://app.example.com/", "https://*.example.net"]}
    settings.CSRF_TRUSTED_ORIGINS = ["https://trusted.example.org"]
    assert agent.post("tools/list", headers={"Origin": origin}).status_code == status


@pytest.mark.parametrize(("host", "status"), [("example.org", 403), ("localhost:8000", 200)])
def test_a_wildcard_host_does_not_make_any_origin_the_sites_own(settings, agent, host, status):
    settings.ALLOWED_HOSTS = ["*"]
    headers = {"Host": host, "Origin": f"http://{host}"}
    assert agent.post("tools/list", headers=headers).status_code == status


def test_the_host_is_checked_without_any_middleware(settings, agent):
    settings.MIDDLEWARE = []
    assert agent.post("tools/list", headers={"Host": "example.org"}).status_code == 400
    assert agent.post("tools/list").status_code == 200
