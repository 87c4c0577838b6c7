import pytest
from django.urls import path
from drf_spectacular.extensions import OpenApiViewExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import extend_schema, extend_schema_view
from drf_spectacular.views import SpectacularAPIView
from rest_framework.authtoken.views import ObtainAuthToken
from rest_framework.decorators import action, api_view, schema
from rest_framework.response import Response

from django_mcp import Server, describe_route
from django_mcp.protocol.errors import ProtocolError
from tests.support.views import handler, reasons, routed, tools, view, view_class, viewset


def function_view(*decorators):
    def function(request):
        return Response()

    for decorator in reversed(decorators):
        function = decorator(function)
    return function


def every_kind_of_marking():
    documented_base = extend_schema(tags=["base"])(view_class())
    return [
        path("described/", view(get=describe_route()(handler()))),
        path("handler/", view(get=extend_schema()(handler()))),
        path("class/", extend_schema()(view_class()).as_view()),
        path("by-name/", extend_schema_view(get=extend_schema())(view_class()).as_view()),
        path("function/", function_view(extend_schema(), api_view())),
        path("inherited/", type("Child", (documented_base,), {}).as_view()),
        path("bare/", view()),
        path("bare-function/", function_view(api_view())),
        path("own-schema/", view(schema=AutoSchema())),
    ]


ANNOTATED = ["described", "handler", "class", "by_name", "function"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ANNOTATED),
        ({"EXPOSE": "described"}, ["described"]),
        ({"EXPOSE": "all"}, [*ANNOTATED, "inherited", "bare", "bare_function", "own_schema"]),
    ],
)
def test_expose_chooses_among_the_routes(mount, options, expected):
    mount(*every_kind_of_marking(), **options)
    assert list(tools()) == [f"get_{name}" for name in expected]


def test_extend_schema_on_one_handler_exposes_none_of_its_siblings(mount):
    mount(*routed(viewset(list=extend_schema()(handler()))))
    assert list(tools()) == ["get_notes"]


def test_a_route_that_is_not_listed_cannot_be_called(mount):
    mount(path("bare/", view()))
    with pytest.raises(ProtocolError, match="Unknown tool"):
        Server().call_tool("get_bare")


@pytest.mark.parametrize(
    "route",
    [
        *("me/token/", "authtoken/", "tokenrefresh/", "tokens/<int:pk>/", "invite/<token>/"),
        *("password/", "passwordreset/", "resetPassword/", "secrets/", "credentials/"),
        *("api-key/", "apiKeys/", "api/keys/", "access_keys/", "login/", "userlogin/"),
        *("sign-in/", "auth/jwt/create/", "me/tfa/setup/", "2fa/", "totp-devices/", "me/keys/"),
        *("hooks/<int:pk>/key", "two-factor/", "recovery_codes/", "magic-link/", "passkeys/"),
        *("users/<int:pk>/impersonate/", "invite", "teams/<int:pk>/invitations/", "inviteLink/"),
    ],
)
def test_a_path_that_speaks_of_credentials_needs_describe_route(mount, route):
    mount(path(route, view(get=extend_schema()(handler()))), EXPOSE="all")
    assert tools() == {}
    assert any("credentials" in reason for reason in reasons().values())

    mount(path(route, view(get=describe_route()(handler()))))
    assert len(tools()) == 1


@pytest.mark.parametrize(
    "route",
    [
        *("tokenize/", "secretaries/", "plugins/", "catalog-info/", "signing/", "keywords/"),
        *("hotkeys/", "values/<key>/", "footprints/", "hotpots/", "invitees/"),
    ],
)
def test_a_word_that_only_looks_like_a_credential_does_not_count(mount, route):
    mount(path(route, view()), EXPOSE="all")
    assert len(tools()) == 1


def test_an_invitation_may_be_sent_but_not_read(mount):
    mount(path("invites/", view(get=handler(), post=handler())), EXPOSE="all")
    assert list(tools()) == ["post_invites"]


def test_describe_route_is_offered_as_the_fix_only_where_it_would_be_one(mount):
    mount(path("token/", view(get=extend_schema(exclude=True)(handler()))))
    assert reasons()["GET /token/"] == "extend_schema(exclude=True)"


class Excluding(AutoSchema):
    def is_excluded(self):
        return self.view.request.method == "GET"


NEVER = {
    "describe_route(exclude=True)": lambda: view_class(get=describe_route(exclude=True)(handler())),
    "extend_schema(exclude=True)": lambda: view_class(get=extend_schema(exclude=True)(handler())),
    "extend_schema on the class": lambda: extend_schema(exclude=True)(view_class()),
    "extend_schema on a base": lambda: type(
        "Child", (extend_schema(exclude=True)(view_class()),), {}
    ),
    "the project's AutoSchema": lambda: view_class(schema=Excluding()),
    "schema = None": lambda: view_class(schema=None),
    "the token view": lambda: type("Mine", (ObtainAuthToken,), {}),
    "the schema view": lambda: type("Mine", (SpectacularAPIView,), {}),
}


@pytest.mark.parametrize("make_class", NEVER.values(), ids=NEVER)
def test_some_views_are_never_tools_whatever_else_is_said(mount, make_class):
    mount(path("it/", describe_route()(make_class()).as_view()), EXPOSE="all")
    assert tools() == {}
    assert not any("raised" in reason for reason in reasons().values())


def test_schema_none_counts_on_a_function_and_on_an_action(mount):
    @action(detail=False, schema=None)
    def hidden(self, request): ...

    function = function_view(api_view(), schema(None))
    mount(path("function/", function), *routed(viewset(hidden=hidden)), EXPOSE="all")
    assert reasons()["GET /function/"] == reasons()["GET /notes/hidden/"] == "schema = None"


def test_an_exclusion_for_one_method_leaves_the_other(mount):
    function = function_view(
        extend_schema(methods=["POST"], exclude=True), api_view(["GET", "POST"])
    )
    mount(path("it/", function))
    assert list(tools()) == ["get_it"]


def test_a_view_extension_can_exclude_a_third_party_view(mount, monkeypatch):
    monkeypatch.setattr(OpenApiViewExtension, "_registry", [*OpenApiViewExtension._registry])
    theirs = view_class()

    class Hide(OpenApiViewExtension):
        target_class = theirs

        def view_replacement(self):
            return extend_schema(exclude=True)(type("Fixed", (theirs,), {}))

    mount(path("theirs/", theirs.as_view()), path("ours/", view()), EXPOSE="all")
    assert list(tools()) == ["get_ours"]


def test_a_router_adds_no_root_no_suffix_twins_and_no_head_or_options(mount):
    mount(*routed(viewset()), EXPOSE="all")
    assert list(tools()) == ["get_notes", "post_notes", "get_notes__id", "delete_notes__id"]
    assert {"the API root", "a format-suffix twin"} <= set(reasons().values())


def test_a_method_that_the_view_does_not_allow_has_no_tool(mount):
    both = view_class(get=handler(), delete=handler())
    mount(
        *routed(viewset(http_method_names=["get"])),
        path("it/", both.as_view(http_method_names=["delete"])),
        EXPOSE="all",
    )
    assert list(tools()) == ["get_notes", "get_notes__id", "delete_it"]


def test_a_view_that_cannot_be_inspected_costs_only_its_own_tool(mount):
    class Broken(AutoSchema):
        def is_excluded(self):
            raise RuntimeError("no tenant")

    mount(path("broken/", view(schema=Broken())), path("sound/", view()), EXPOSE="all")
    assert list(tools()) == ["get_sound"]
    assert "View.get raised RuntimeError('no tenant')" in reasons()["GET /broken/"]
