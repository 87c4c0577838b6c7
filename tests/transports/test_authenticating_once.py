"""Leaving authentication to the view changes nothing but the number of checks."""

import json
import logging
from base64 import b64encode
from functools import wraps

import pytest
from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.contrib.auth.signals import user_login_failed
from django.db import connection
from django.http import JsonResponse
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import path
from rest_framework.authentication import (
    BasicAuthentication,
    SessionAuthentication,
    TokenAuthentication,
)
from rest_framework.permissions import IsAdminUser, IsAuthenticated
from rest_framework.throttling import UserRateThrottle
from rest_framework_simplejwt.authentication import JWTAuthentication
from rest_framework_simplejwt.tokens import AccessToken

from django_mcp import MCPView
from django_mcp.signals import call_finished
from testproject.library.management.commands.seed import PASSWORD
from tests.dispatch.both_ways import view_of, who
from tests.support.agent import Agent, data_of


class Bearer(TokenAuthentication):
    keyword = "Bearer"


class OwnLookup(TokenAuthentication):
    def authenticate_credentials(self, key):
        return super().authenticate_credentials(key)


class OwnBackend(ModelBackend):
    pass


class Generous(UserRateThrottle):
    rate = "100/minute"


def own_middleware(get_response):
    return get_response


def basic(password):
    return {"Authorization": f"Basic {b64encode(f'reader:{password}'.encode()).decode()}"}


def checks_of(agent, name="get_probe", arguments=None):
    """Call a tool, and count the times that the user was looked up."""
    with CaptureQueriesContext(connection) as queries:
        assert not agent.call(name, arguments).get("isError")
    return sum('"auth_user"."password"' in query["sql"] for query in queries)


@pytest.fixture
def serve(mount):
    def serve(view=None, **options):
        mount(path("probe/", view or view_of(who)), EXPOSE="all", **options)

    return serve


def test_a_viewset_and_a_function_view_check_once(agent):
    assert checks_of(agent, "loan_list") == checks_of(agent, "get_api_stats") == 1


@pytest.mark.parametrize(
    ("classes", "credentials"),
    [
        ([SessionAuthentication, BasicAuthentication], lambda user: basic(PASSWORD)),
        ([JWTAuthentication], lambda u: {"Authorization": f"Bearer {AccessToken.for_user(u)}"}),
        ([JWTAuthentication, TokenAuthentication], lambda user: Agent(user).headers),
        ([Bearer], lambda user: {"Authorization": f"Bearer {user.auth_token.key}"}),
    ],
)
def test_known_authenticators_check_once(serve, reader, classes, credentials):
    serve(view_of(who, authentication_classes=classes), AUTHENTICATION_CLASSES=classes)
    assert checks_of(Agent(headers=credentials(reader))) == 1


def test_a_view_that_returns_a_plain_response_checks_once(serve, agent):
    serve(view_of(lambda request: JsonResponse({})))
    assert checks_of(agent) == 1


def test_a_view_that_signs_its_caller_out_is_still_answered(serve, agent):
    def sign_out(request):
        request.auth.delete()
        request.user = None
        return JsonResponse({"signed_out": True})

    serve(view_of(sign_out))
    assert data_of(agent.call("post_probe")) == {"signed_out": True}


def decorated(view):
    return wraps(view)(lambda request: view(request))


def with_hook(name):
    def hook(self, *args, **kwargs):
        return getattr(base, name)(self, *args, **kwargs)

    base = view_of(who).cls
    return type("Hooked", (base,), {name: hook}).as_view()


UNKNOWN_VIEWS = {
    "public": lambda: view_of(who, permission_classes=[]),
    "composed permissions": lambda: view_of(
        who, permission_classes=[IsAuthenticated | IsAdminUser]
    ),
    "another authenticator": lambda: view_of(who, authentication_classes=[OwnLookup]),
    "an extra one": lambda: view_of(who, authentication_classes=[TokenAuthentication, Bearer]),
    "a decorator": lambda: decorated(view_of(who)),
    **{
        hook: lambda hook=hook: with_hook(hook)
        for hook in ("dispatch", "initial", "get_permissions", "get_authenticators", "setup")
    },
}


@pytest.mark.parametrize("case", UNKNOWN_VIEWS)
def test_a_view_that_is_not_known_to_be_as_strict_checks_twice(serve, agent, case):
    serve(UNKNOWN_VIEWS[case]())
    assert checks_of(agent) == 2


@pytest.mark.parametrize(
    "options",
    [
        {"PERMISSION_CLASSES": [IsAuthenticated, IsAdminUser]},
        {"THROTTLE_CLASSES": [Generous]},
        {"HEADERS": lambda context: {}},
        {"AUTHENTICATION_CLASSES": [Bearer, TokenAuthentication]},
    ],
    ids=lambda options: next(iter(options)),
)
def test_an_endpoint_with_a_policy_of_its_own_checks_twice(serve, librarian, options):
    serve(**options)
    assert checks_of(Agent(librarian)) == 2


def test_a_projects_own_authenticator_checks_twice(serve, agent):
    serve(view_of(who, authentication_classes=[OwnLookup]), AUTHENTICATION_CLASSES=[OwnLookup])
    assert checks_of(agent) == 2


def test_a_subclass_of_the_endpoint_checks_twice(mount, reader):
    endpoint = type("Own", (MCPView,), {}).as_view()
    mount(path("probe/", view_of(who)), path("own/", endpoint), EXPOSE="all")
    assert checks_of(Agent(reader, url="/own/")) == 2


def test_a_projects_own_middleware_checks_twice(serve, settings, agent):
    serve()
    settings.MIDDLEWARE = [*settings.MIDDLEWARE, f"{__name__}.own_middleware"]
    assert checks_of(agent) == 2


def test_a_cookie_checks_twice(serve, reader):
    serve()
    client = Client()
    client.cookies["theme"] = "dark"
    assert checks_of(Agent(reader, client=client)) == 2


def test_a_large_body_is_not_parsed_for_a_stranger(serve, agent):
    serve()
    send = agent.send
    agent.send = lambda body, headers: send(body + " " * 2**16, headers)
    assert checks_of(agent) == 2


def test_a_projects_own_password_backend_checks_twice(serve, settings, reader):
    classes = [BasicAuthentication]
    serve(view_of(who, authentication_classes=classes), AUTHENTICATION_CLASSES=classes)
    settings.AUTHENTICATION_BACKENDS = [f"{__name__}.OwnBackend"]
    assert checks_of(Agent(headers=basic(PASSWORD))) == 2


def test_a_lockout_counts_a_wrong_password_once(serve, reader):
    def count(**kwargs):
        failures.append(kwargs)

    classes, failures = [BasicAuthentication], []
    user_login_failed.connect(count)
    serve(view_of(who, authentication_classes=classes), AUTHENTICATION_CLASSES=classes)
    response = Agent(headers=basic("wrong")).post("tools/call", {"name": "get_probe"})
    user_login_failed.disconnect(count)
    assert (response.status_code, len(failures)) == (401, 1)


def test_an_audit_trail_names_the_caller_and_holds_no_strangers_calls(serve, reader, agent):
    def audit(user, **kwargs):
        users.append(user)

    serve()
    users = []
    call_finished.connect(audit)
    agent.call("get_probe", {"unknown": 1})
    Agent(headers={"Authorization": "Token wrong"}).post("tools/call", {"name": "get_probe"})
    call_finished.disconnect(audit)
    assert users == [reader]


def test_the_call_log_counts_as_an_audit_trail(serve, agent, caplog):
    serve()
    caplog.set_level(logging.INFO, "django_mcp.calls")
    assert checks_of(agent) == 2


def test_a_user_deactivated_between_calls_is_refused(serve, agent):
    serve()
    assert checks_of(agent) == 1
    User.objects.update(is_active=False)
    response = agent.post("tools/call", {"name": "get_probe"})
    assert response.status_code == 401
    assert "reader" not in json.dumps(response.json())
