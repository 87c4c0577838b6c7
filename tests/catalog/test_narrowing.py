import pytest
from django.urls import path
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularAPIView

from django_mcp import Server, describe_resource, describe_route
from django_mcp.exceptions import ConfigurationError
from django_mcp.protocol.errors import ProtocolError
from tests.support.views import handler, reasons, routed, tools, view, viewset

EVERY = [
    "get_api_admin",
    "get_api_admin_users__id",
    "invoices",
    "get_api_refunds",
    "post_api_refunds",
]


@pytest.fixture
def narrow(mount):
    def narrow(**options):
        invoices = describe_route(name="invoices", tags=["billing"])(handler())
        refunds = {method: extend_schema(tags=["billing"])(handler()) for method in ("get", "post")}
        mount(
            path("api/admin", view()),
            path("api/admin/users/<int:pk>/", view()),
            path("api/invoices/", view(get=invoices)),
            path("api/refunds/", view(**refunds)),
            path("api/schema/", SpectacularAPIView.as_view()),
            path("api/token/", view()),
            EXPOSE="all",
            **options,
        )

    return narrow


@pytest.mark.parametrize(
    ("pattern", "matched"),
    [
        ("/api/admin/*", EVERY[:2]),
        ("/api/admin/users/{id}/", EVERY[1:2]),
        ("/api/admin/users/{pk}/", EVERY[1:2]),
        ("invoices", ["invoices"]),
        ("post_*", ["post_api_refunds"]),
        ("tag:billing", EVERY[2:]),
        ("tag:adm*", EVERY[:2]),
    ],
)
def test_a_pattern_matches_a_path_a_name_or_a_tag(narrow, pattern, matched):
    narrow(INCLUDE=[pattern])
    assert list(tools()) == matched
    narrow(EXCLUDE=[pattern])
    assert list(tools()) == [name for name in EVERY if name not in matched]
    with pytest.raises(ProtocolError, match="Unknown tool"):
        Server().call_tool(matched[0])


def test_exclude_wins_over_include(narrow):
    narrow(INCLUDE=["tag:billing"], EXCLUDE=["/api/refunds/"])
    assert list(tools()) == ["invoices"]


def test_an_empty_include_leaves_nothing(narrow):
    narrow(INCLUDE=[])
    assert tools() == {}


def test_include_exposes_nothing_that_was_closed(narrow):
    narrow(INCLUDE=["/api/token/", "/api/schema/"])
    assert tools() == {}


@pytest.mark.parametrize("key", ["INCLUDE", "EXCLUDE"])
@pytest.mark.parametrize("pattern", ["/api/amdin/*", "invoice", "tag:biling"])
def test_a_pattern_that_matches_no_route_stops_every_call(narrow, key, pattern):
    narrow(**{key: ["/api/invoices/", pattern]})
    with pytest.raises(ConfigurationError, match="matches no route"):
        Server().call_tool("get_api_admin")


def test_a_pattern_for_a_route_that_is_closed_anyway_is_no_mistake(narrow):
    narrow(EXCLUDE=["/api/schema/*", "get_api_token"])
    assert list(tools()) == EVERY


def test_a_name_that_no_route_has_is_a_mistake_though_the_path_rule_would_give_it(mount):
    notes = routed(viewset(destroy=extend_schema(operation_id="forget")(handler())))
    mount(*notes, EXPOSE="all", EXCLUDE=["delete_*"])
    with pytest.raises(ConfigurationError, match="matches no route"):
        tools()
    closed = path("tokens/", view(delete=handler()))
    mount(*notes, closed, EXPOSE="all", TOOL_NAMES="operation_id", EXCLUDE=["delete_*"])
    with pytest.raises(ConfigurationError, match="matches no route"):
        tools()
    assert "forget" in Server(exclude=["tokens_destroy"]).catalog().tools


def test_a_route_whose_tags_cannot_be_read_is_closed(mount):
    class Broken(AutoSchema):
        def get_tags(self):
            raise RuntimeError

    mount(
        *(path("broken/", view(schema=Broken())), path("a/", view()), path("b/", view())),
        EXPOSE="all",
        EXCLUDE=["tag:a"],
    )
    assert list(tools()) == ["get_b"]
    assert "reading the tags" in reasons()["GET /broken/"]


def test_excluding_a_tool_by_name_closes_its_resource_too(mount):
    both = describe_route(name="report")(describe_resource("report://today")(handler()))
    mount(path("it/", view(get=both)))
    assert list(Server().catalog().resources) == ["report://today"]
    assert Server(exclude=["report"]).catalog().resources == {}


def test_read_only_goes_by_what_a_route_declares_before_its_method(mount):
    notes = viewset(
        retrieve=describe_route(read_only=False)(handler()),
        create=describe_route(read_only=True)(handler()),
    )
    mount(*routed(notes), EXPOSE="all", READ_ONLY=True)
    assert list(tools()) == ["get_notes", "post_notes"]
    with pytest.raises(ProtocolError, match="Unknown tool"):
        Server().call_tool("delete_notes__id", {"id": "1"})
