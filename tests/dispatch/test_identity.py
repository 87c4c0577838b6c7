"""Credentials are forwarded, and each view judges them for itself."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from rest_framework.authentication import (
    BaseAuthentication,
    SessionAuthentication,
    TokenAuthentication,
)
from rest_framework.permissions import BasePermission
from rest_framework.response import Response
from rest_framework.test import APIClient
from rest_framework_simplejwt.authentication import JWTAuthentication
from rest_framework_simplejwt.tokens import AccessToken

from tests.dispatch.both_ways import Visitor, browser, who
from tests.support.agent import data_of


class APIKey(BaseAuthentication):
    def authenticate(self, request):
        user = User.objects.filter(auth_token__key=request.headers.get("X-API-Key")).first()
        return user and (user, None)


def sign_in_by_key(get_response):
    def middleware(request):
        request.user = (APIKey().authenticate(request) or [request.user])[0]
        return get_response(request)

    return middleware


class OwnSessionAuthentication(BaseAuthentication):
    def authenticate(self, request):
        user = request._request.user
        return (user, None) if user.is_authenticated else None


def test_an_authenticator_can_read_a_header_of_its_own(serve, reader):
    serve(who, {"AUTHENTICATION_CLASSES": [APIKey]}, authentication_classes=[APIKey])
    visitor = Visitor(headers={"X-API-Key": reader.auth_token.key})
    assert visitor.same("POST", "/probe/").data == {"user": "reader"}


@pytest.mark.parametrize("cookies", [{}, {"balancer": "two"}])
def test_authentication_can_live_in_middleware(serve, add_middleware, reader, cookies):
    serve(who)
    add_middleware(sign_in_by_key)
    visitor = Visitor(headers={"X-API-Key": reader.auth_token.key})
    visitor.client.cookies.load(cookies)
    assert visitor.same("GET", "/probe/").data == {"user": "reader"}
    # DRF asks such a caller for a CSRF token, and so it does here.
    assert visitor.same("POST", "/probe/").status == 403


def test_a_view_sees_the_real_authenticator_and_token(serve, reader):
    class ByToken(BasePermission):
        def has_permission(self, request, view):
            return isinstance(request.successful_authenticator, TokenAuthentication)

    serve(lambda request: {"key": request.auth.key}, permission_classes=[ByToken])
    assert Visitor(reader).same("GET", "/probe/").data == {"key": reader.auth_token.key}
    assert browser(reader).same("GET", "/probe/").status == 403


def test_a_session_only_view_refuses_a_token(serve, reader):
    serve(who, authentication_classes=[SessionAuthentication])
    assert Visitor(reader).same("GET", "/probe/").status == 403


def test_a_views_401_is_a_result_and_sends_no_client_to_sign_in_again(serve, reader):
    serve(who, authentication_classes=[JWTAuthentication])
    visitor = Visitor(reader)
    assert visitor.same("GET", "/probe/").status == 401
    response = visitor.agent.post("tools/call", {"name": "get_probe"})
    assert response.status_code == 200
    assert "WWW-Authenticate" not in response


def test_simplejwt(serve, reader):
    classes = [JWTAuthentication]
    serve(who, {"AUTHENTICATION_CLASSES": classes}, authentication_classes=classes)
    token = AccessToken.for_user(reader)
    visitor = Visitor(headers={"Authorization": f"Bearer {token}"})
    assert visitor.same("POST", "/probe/").data == {"user": "reader"}

    token.set_exp(lifetime=-timedelta(minutes=1))
    late = Visitor(headers={"Authorization": f"Bearer {token}"})
    refusal = late.agent.post("tools/call", {"name": "get_probe"})
    assert refusal.status_code == late.http("GET", "/probe/").status == 401
    assert refusal["WWW-Authenticate"] == 'Bearer realm="api"'


def test_an_inactive_user_is_refused(serve, reader):
    serve(who)
    visitors = [Visitor(reader), browser(reader)]
    User.objects.update(is_active=False)
    for visitor in visitors:
        assert visitor.http("GET", "/probe/").status == 401
        assert visitor.agent.post("tools/call", {"name": "get_probe"}).status_code == 401


@pytest.mark.parametrize("in_session", [False, True])
def test_a_session_with_its_csrf_token_can_write(serve, settings, reader, in_session):
    serve(who)
    settings.CSRF_USE_SESSIONS = in_session
    visitor = browser(reader, Origin="http://testserver")
    session = visitor.client.session
    session["_csrftoken"] = visitor.client.cookies["csrftoken"].value
    session.save()
    assert visitor.same("POST", "/probe/").data == {"user": "reader"}


def test_over_https_the_referer_reaches_the_csrf_check(serve, settings, reader):
    serve(who)
    settings.SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    headers = {"X-Forwarded-Proto": "https", "Host": "localhost", "Referer": "https://localhost/"}
    assert browser(reader, **headers).same("POST", "/probe/").status == 200


@pytest.mark.parametrize("tool", ["get_probe", "post_probe"])
def test_a_session_without_its_csrf_token_reaches_no_view(serve, reader, tool):
    ran = []
    serve(ran.append)
    visitor = browser(reader, csrf=False)
    response = visitor.agent.post("tools/call", {"name": tool})
    assert response.status_code == visitor.http("POST", "/probe/").status == 403
    assert "CSRF" in response.json()["error"]["message"]
    assert not ran


@pytest.mark.parametrize(("csrf", "status"), [(True, 200), (False, 403)])
def test_an_authenticator_with_a_cookie_of_its_own_keeps_its_csrf_check(
    serve, reader, csrf, status
):
    class KeyInCookie(SessionAuthentication):
        def authenticate(self, request):
            self.enforce_csrf(request)
            return User.objects.get(auth_token__key=request.COOKIES["key"]), None

    serve(who, {"AUTHENTICATION_CLASSES": [KeyInCookie]}, authentication_classes=[KeyInCookie])
    visitor = browser(reader, csrf=csrf)
    del visitor.client.cookies["sessionid"]
    visitor.client.cookies["key"] = reader.auth_token.key
    assert visitor.agent.post("tools/call", {"name": "get_probe"}).status_code == status


def test_a_projects_own_session_authenticator_keeps_the_session(serve, reader):
    classes = [OwnSessionAuthentication]
    serve(who, {"AUTHENTICATION_CLASSES": classes}, authentication_classes=classes)
    assert browser(reader, csrf=False).same("POST", "/probe/").data == {"user": "reader"}


def test_a_token_does_not_carry_someones_session_past_the_csrf_check(serve, reader, librarian):
    serve(who, authentication_classes=[SessionAuthentication])
    visitor = browser(librarian, csrf=False, Authorization=f"Token {reader.auth_token.key}")
    assert visitor.tool("get_probe").status == 403


def test_an_open_endpoint_passes_on_every_cookie_but_the_session(serve, reader):
    is_open = {"AUTHENTICATION_CLASSES": [], "PERMISSION_CLASSES": []}
    serve(lambda request: sorted(request.COOKIES), is_open, permission_classes=[])
    visitor = browser(reader)
    visitor.client.cookies["theme"] = "dark"
    assert visitor.tool("get_probe").data == ["csrftoken", "theme"]


def test_cookies_that_a_view_sets_are_dropped(serve, agent):
    def set_cookies(request):
        request.session["visited"] = True
        response = Response({})
        response.set_cookie("theme", "dark")
        return response

    serve(set_cookies)
    response = agent.post("tools/call", {"name": "post_probe"})
    assert data_of(response.json()["result"]) == {}
    assert not response.cookies


def test_force_authenticate_works_in_a_projects_tests(serve, reader):
    serve(who)
    client = APIClient()
    client.force_authenticate(reader)
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "post_probe"}}
    assert data_of(client.post("/mcp/", call, format="json").json()["result"]) == {"user": "reader"}
