import datetime

import pytest
from asgiref.sync import markcoroutinefunction, sync_to_async
from django.http import HttpResponse
from django.urls import include, path, re_path, register_converter
from rest_framework.decorators import action, api_view, permission_classes
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter
from rest_framework.views import APIView
from rest_framework_nested.routers import NestedSimpleRouter

from django_mcp import Server
from tests.support.agent import Agent, data_of, error_of
from tests.support.views import (
    call,
    echo,
    inputs,
    reasons,
    routed,
    tools,
    view,
    view_class,
    viewset,
)


class DayConverter:
    regex = r"\d{4}-\d\d-\d\d"
    to_python = staticmethod(datetime.date.fromisoformat)
    to_url = staticmethod(str)


register_converter(DayConverter, "odd_day")


def only_tool():
    (name,) = tools()
    return name


@pytest.mark.parametrize(
    ("regex", "arguments", "reached"),
    [
        (r"^a/(\d+)/(\w+)/$", {"arg1": "1", "arg2": "x"}, "/a/1/x/"),
        (r"^a/(red|green)/$", {"arg1": "green"}, "/a/green/"),
        (r"^a/(?P<year>\d{4})/(\d+)/$", {"year": "2020", "arg1": "1"}, "/a/2020/1/"),
        (r"^a/(?:page-(?P<page>\d+)/)?$", {}, "/a/"),
        (r"^a/(?:page-(?P<page>\d+)/)?$", {"page": "2"}, "/a/page-2/"),
        (r"^a/(?P<kind>(x|y)z)/?$", {"kind": "yz"}, "/a/yz"),
        (r"^a\.b/100%/(?P<pk>\d+)$", {"id": "1"}, "/a.b/100%/1"),
        (r"^export\.(?P<format>json)$", {"format": "json"}, "/export.json"),
    ],
)
def test_a_regular_expression_is_filled_in(mount, regex, arguments, reached):
    mount(re_path(regex, view()), EXPOSE="all")
    assert call(only_tool(), arguments)["path"] == reached


def test_unnamed_groups_are_numbered_across_includes(mount):
    mount(re_path(r"^a/(\d+)/", include([re_path(r"^b/(\d+)/$", view())])), EXPOSE="all")
    assert call("get_a__arg1_b__arg2", {"arg1": "1", "arg2": "2"})["args"] == ["1", "2"]


def test_an_optional_group_is_an_optional_argument(mount):
    mount(re_path(r"^a/(?P<year>\d+)/(?:(?P<month>\d+)/)?$", view()), EXPOSE="all")
    assert tools()[only_tool()]["inputSchema"]["required"] == ["year"]


def test_a_pattern_that_cannot_be_filled_is_reported_as_written(mount):
    mount(re_path(r"^(?:a|b)/$", view()), EXPOSE="all")
    assert tools() == {}
    assert "give each alternative its own pattern" in reasons()["GET /(?:a|b)/"]


def test_a_pattern_behind_an_identical_one_is_reported(mount):
    mount(path("a/", lambda request: HttpResponse()), path("a/", view()), EXPOSE="all")
    assert "earlier, identical" in reasons()["GET /a/"]


def test_a_fixed_path_that_an_earlier_pattern_takes_is_no_tool(mount):
    patterns = ("users/new/", "users/<slug:name>/", "users/me/", "users/a.b/")
    mount(*(path(pattern, view()) for pattern in patterns), EXPOSE="all")
    server = Server()
    names = [tool["name"] for tool in server.list_tools()]
    assert names == ["get_users_new", "get_users__name", "get_users_a_b"]
    assert "'users/<slug:name>/' takes" in server.catalog().tools["get_users_me"].fault


@pytest.mark.parametrize(
    "regex", [r"^userx?s/me/$", r"s/me/", r"^other/|^users/", r"(?i)^USERS/", r"^users/\w+/$", ""]
)
def test_an_earlier_regex_takes_a_path_however_it_is_written(mount, regex):
    taker = re_path(regex, lambda request: HttpResponse())
    mount(path("api/", include([taker, path("users/me/", view())])), EXPOSE="all")
    assert "takes its requests" in Server().catalog().tools["get_api_users_me"].fault


def test_converters_give_the_types_and_convert_as_over_http(mount):
    mount(path("a/<int:n>/<odd_day:day>/", view()), EXPOSE="all")
    assert inputs(only_tool())["n"]["type"] == "integer"
    answer = call(only_tool(), {"n": 1, "day": "2020-02-29"})
    assert answer["kwargs"] == {"n": "1", "day": "2020-02-29"}
    refusal = error_of(Server().call_tool(only_tool(), {"n": 1, "day": "2021-02-29"}))
    assert refusal["status"] in (400, 404)


def test_pk_keeps_its_name_beside_a_parameter_called_id(mount):
    mount(path("a/<id>/<pk>/", view()), EXPOSE="all")
    assert call("get_a__id__pk", {"id": "x", "pk": "y"})["kwargs"] == {"id": "x", "pk": "y"}


def test_nested_routers_take_the_parent_and_the_child(mount):
    router = SimpleRouter()
    router.register("shelves", viewset(), basename="shelf")
    nested = NestedSimpleRouter(router, "shelves", lookup="shelf")
    nested.register("notes", viewset(), basename="note")
    mount(*router.urls, *nested.urls, EXPOSE="all")
    answer = call("get_shelves__shelf_pk_notes__id", {"shelf_pk": "1", "id": "2"})
    assert answer["kwargs"] == {"shelf_pk": "1", "pk": "2"}


def test_one_app_under_two_namespaces_gives_two_tools(mount):
    app = ([path("it/", view(), {"extra": 1}, name="it")], "app")
    mount(*(path(f"{name}/", include(app, namespace=name)) for name in "ab"), EXPOSE="all")
    assert {name: call(name)["path"] for name in tools()} == {
        "get_a_it": "/a/it/",
        "get_b_it": "/b/it/",
    }
    assert call("get_a_it")["kwargs"] == {"extra": "1"}


def test_every_method_of_an_action_or_a_function_has_its_own_tool(mount):
    @action(detail=False, methods=["get", "post"])
    def tags(self, request):
        return echo(self, request)

    @tags.mapping.delete
    def clear_tags(self, request):
        return echo(self, request)

    @api_view(["GET", "PUT"])
    @permission_classes([])
    def function(request):
        return Response(request.method)

    notes = viewset(tags=tags, clear_tags=clear_tags)
    mount(*routed(notes), path("function/", function), EXPOSE="all")
    actions = [call(f"{method}_notes_tags")["action"] for method in ("get", "post", "delete")]
    assert actions == ["tags", "tags", "clear_tags"]
    assert [call("get_function"), call("put_function")] == ["GET", "PUT"]


def test_an_async_view_is_a_tool(mount, settings, monkeypatch):
    for database in settings.DATABASES.values():
        monkeypatch.setitem(database, "ATOMIC_REQUESTS", False)

    class Async(APIView):
        async def dispatch(self, request, *args, **kwargs):
            return await sync_to_async(super().dispatch)(request, *args, **kwargs)

    mount(path("it/", markcoroutinefunction(view_class(Async).as_view())), EXPOSE="all")
    assert call("get_it")["path"] == "/it/"


class TenantURLs:
    urlpatterns = [path("tenant/", view()), path("", include("django_mcp.urls"))]


def choose_urlconf(get_response):
    def middleware(request):
        if "X-Tenant" in request.headers:
            request.urlconf = TenantURLs
        return get_response(request)

    return middleware


def test_a_urlconf_chosen_by_middleware_has_its_own_tools(mount, settings, reader):
    settings.MIDDLEWARE = [f"{__name__}.choose_urlconf", *settings.MIDDLEWARE]
    mount(path("public/", view()), path("staff/", view()), EXPOSE="all", EXCLUDE=["/staff/"])
    tenant, public = Agent(reader, headers={"X-Tenant": "1"}), Agent(reader)
    assert (list(tenant.list_tools()), list(public.list_tools())) == (
        ["get_tenant"],
        ["get_public"],
    )
    assert data_of(tenant.call("get_tenant"))["path"] == "/tenant/"
    assert "error" in public.rpc("tools/call", {"name": "get_tenant"})
