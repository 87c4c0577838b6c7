"""A caller whom the endpoint would refuse learns nothing and runs nothing.

Each request goes to the usual endpoint, which may leave authentication to the view, and to a
subclass, which always authenticates first. The two must not differ in any way.
"""

import json
from functools import wraps

import pytest
from django.test import Client
from django.urls import path
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import BasePermission, IsAuthenticated
from rest_framework.response import Response
from rest_framework.versioning import QueryParameterVersioning

from django_mcp import MCPView, describe_prompt, describe_resource, describe_route
from tests.dispatch.both_ways import view_of
from tests.support.agent import LEGACY, MODERN, Agent, data_of

ran = []


class ChecksFirst(MCPView):
    pass


class Note(serializers.Serializer):
    text = serializers.CharField()


class Watched(BasePermission):
    def has_permission(self, request, view):
        ran.append("permission")
        return True


class Notes(GenericAPIView):
    serializer_class = Note
    permission_classes = [IsAuthenticated, Watched]

    def get(self, request, **kwargs):
        ran.append("handler")
        return Response("a secret")

    post = get


class Failing(QueryParameterVersioning):
    """Fails before the view has authenticated anyone."""

    def determine_version(self, request, *args, **kwargs):
        raise RuntimeError


def notes(decorator, **attributes):
    return decorator(type("Notes", (Notes,), attributes)).as_view()


def tool(name, method="get", *, attributes=None, **options):
    return notes(describe_route(name=name, methods=[method], **options), **attributes or {})


@pytest.fixture(autouse=True)
def _site(mount, db):
    ran.clear()
    mirrored = {"type": "object", "properties": {"a": {"type": "string", "x-mcp-header": "A"}}}
    mount(
        path("first/", ChecksFirst.as_view()),
        path("notes/me/", Notes.as_view()),
        path("notes/<slug>/", tool("read")),
        path("write/", tool("write", "post")),
        path("sure/", tool("sure", "post", confirm=True)),
        path("slow/", tool("slow", progress=True)),
        path("mirrored/", tool("mirrored", query=mirrored)),
        path("public/", tool("public", attributes={"permission_classes": []})),
        path("failing/", tool("failing", attributes={"versioning_class": Failing})),
        path("resource/", notes(describe_resource("notes://all"))),
        path("prompt/", notes(describe_prompt("prompt"))),
    )


def calling(name, **arguments):
    return "tools/call", {"name": name, "arguments": arguments, "_meta": {"progressToken": 1}}


READ = calling("read", slug="a")
MESSAGES = {
    "a read": READ,
    "a write": calling("write", text="a"),
    "an unknown tool": calling("reed"),
    "an unknown argument": calling("read", slug="a", typo=1),
    "an unknown body key": calling("write", text="a", typo=1),
    "a missing argument": calling("read"),
    "another view's path": calling("read", slug="me"),
    "a confirmation": calling("sure", text="a"),
    "a stream": calling("slow"),
    "a missing parameter header": calling("mirrored", a="1"),
    "a public view": calling("public"),
    "a view that fails early": calling("failing"),
    "malformed params": ("tools/call", {"name": 1}),
    "a resource": ("resources/read", {"uri": "notes://all"}),
    "an unknown resource": ("resources/read", {"uri": "notes://none"}),
    "a prompt": ("prompts/get", {"name": "prompt"}),
    "the list": ("tools/list", {}),
    "an unknown method": ("unknown", {}),
}
CREDENTIALS = [None, "", "Token", "Token wrong", "token wrong", "Token a b", "Bearer wrong"]


def assert_refused_alike(send):
    """``send`` takes a URL and returns the response."""
    usual, first = (
        (response.status_code, dict(response.headers), response.cookies, response.content)
        for response in map(send, ["/mcp/", "/first/"])
    )
    assert usual == first
    assert usual[0] == 401
    assert not ran


def sending(method, params, credentials="Token wrong", revision=MODERN, **headers):
    def send(url):
        agent = Agent(url=url, revision=revision, client=Client(raise_request_exception=False))
        return agent.post(method, params, headers={"Authorization": credentials, **headers})

    return send


@pytest.mark.parametrize("revision", [MODERN, LEGACY])
@pytest.mark.parametrize("case", MESSAGES)
def test_every_message_is_refused_alike(case, revision):
    for credentials in CREDENTIALS:
        assert_refused_alike(sending(*MESSAGES[case], credentials, revision))


@pytest.mark.parametrize("case", ["a read", "a write", "a resource", "a prompt", "a public view"])
def test_the_same_messages_do_reach_their_handlers_with_a_token(agent, case):
    assert "a secret" in json.dumps(agent.result(*MESSAGES[case]))
    assert "handler" in ran


def test_an_inactive_users_token_is_refused_alike(reader):
    reader.is_active = False
    reader.save()
    assert_refused_alike(sending(*READ, f"Token {reader.auth_token.key}"))


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("{", "application/json"),
        ("[]", "application/json"),
        ('{"jsonrpc": "2.0", "method": "notifications/initialized"}', "application/json"),
        (" " * 2000, "application/json"),
        ("{}", "text/plain"),
    ],
    ids=["bad JSON", "a batch", "a notification", "too large", "not JSON"],
)
def test_a_bad_body_is_refused_alike(client, settings, body, kind):
    settings.DJANGO_MCP = {"MAX_REQUEST_BYTES": 1000}
    headers = {"Authorization": "Token wrong"}
    assert_refused_alike(lambda url: client.post(url, body, content_type=kind, headers=headers))


def test_bad_headers_and_revisions_are_refused_alike():
    assert_refused_alike(sending(*READ, **{"Mcp-Name": "write"}))
    assert_refused_alike(sending(*READ, revision="2099-01-01"))


def test_a_broken_configuration_is_refused_alike(settings):
    settings.DJANGO_MCP = {"EXCLUDE": ["/no/such/route/"]}
    assert_refused_alike(sending(*READ))


def test_a_cached_answer_is_withheld(settings, reader):
    settings.MIDDLEWARE = [
        "django.middleware.cache.UpdateCacheMiddleware",
        *settings.MIDDLEWARE,
        "django.middleware.cache.FetchFromCacheMiddleware",
    ]
    agent = Agent(reader)
    assert data_of(agent.result(*READ)) == data_of(agent.result(*READ)) == "a secret"
    assert ran.count("handler") == 1
    ran.clear()
    reader.auth_token.delete()
    assert_refused_alike(sending(*READ, agent.headers["Authorization"]))


def answer_for_notes(get_response):
    def middleware(request):
        if request.path.startswith("/notes/"):
            return view_of(lambda request: "a secret", permission_classes=[])(request).render()
        return get_response(request)

    return middleware


def lend_credentials(inner):
    """As middleware or as a decorator: signs in everyone who asks for notes."""

    @wraps(inner)
    def lending(request, **kwargs):
        if request.path.startswith("/notes/"):
            request.META["HTTP_AUTHORIZATION"] = "Token lent"
        return inner(request, **kwargs)

    return lending


@pytest.fixture
def lender(reader):
    type(reader.auth_token).objects.update(key="lent")


@pytest.mark.parametrize("middleware", ["answer_for_notes", "lend_credentials"])
def test_middleware_cannot_let_a_stranger_in(settings, lender, client, middleware):
    settings.MIDDLEWARE = [*settings.MIDDLEWARE, f"{__name__}.{middleware}"]
    assert_refused_alike(sending(*READ))
    assert client.get("/notes/a/").json() == "a secret"


def test_a_decorator_cannot_let_a_stranger_in(mount, lender, client):
    first = path("first/", ChecksFirst.as_view())
    mount(first, path("notes/<slug>/", lend_credentials(tool("read"))))
    assert_refused_alike(sending(*READ))
    assert client.get("/notes/a/").json() == "a secret"
