import pytest
from django.urls import path, re_path
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action

from django_mcp import Server, describe_route
from testproject.library.serializers import AuthorSerializer
from tests.support.views import call, handler, routed, tools, view, viewset


@pytest.mark.parametrize(
    ("route", "method", "name"),
    [
        ("api/books/", "get", "get_api_books"),
        ("api/books/<int:pk>/publish/", "post", "post_api_books__id_publish"),
        ("", "get", "get_"),
        ("Api/v1.0/rack-groups/<slug:group_slug>", "put", "put_Api_v1_0_rack_groups__group_slug"),
        ("bücher/", "get", "get_b_cher"),
    ],
)
def test_a_name_is_derived_from_the_method_and_the_path(mount, route, method, name):
    mount(path(route, view(**{method: handler()})), EXPOSE="all")
    assert list(tools()) == [name]


def test_name_comes_before_operation_id_which_comes_before_the_path(mount):
    def identified():
        return extend_schema(operation_id="notes.list v2")(handler())

    mount(
        path("a/", view(get=describe_route(name="mine")(identified()))),
        path("b/", view(get=identified())),
        path("c/", view(get=extend_schema(operation={"operationId": "written"})(handler()))),
    )
    assert list(tools()) == ["mine", "notes_list_v2", "written"]


def test_a_prefix_is_joined_to_each_name_or_else_to_the_action(mount):
    @action(detail=False, methods=["get", "post"])
    def tags(self, request): ...

    notes = viewset(create=describe_route(name="write")(handler()), tags=tags)
    mount(*routed(describe_route(prefix="note")(notes)))
    assert set(tools()) == {
        *("note_list", "note_write", "note_retrieve", "note_destroy"),
        *("note_tags_get", "note_tags_post"),
    }


def test_derived_names_that_collide_are_numbered_in_urlconf_order(mount):
    mount(*(path(route, view()) for route in ("a-b/", "a_b/", "a/b/")), EXPOSE="all")
    reached = {name: call(name)["path"] for name in tools()}
    assert reached == {"get_a_b": "/a-b/", "get_a_b_2": "/a_b/", "get_a_b_3": "/a/b/"}


def test_a_derived_name_gives_way_to_a_later_explicit_one(mount):
    explicit = view(get=describe_route(name="get_a")(handler()))
    mount(path("a/", view()), path("b/", explicit), EXPOSE="all")
    assert call("get_a")["path"] == "/b/"
    assert call("get_a_2")["path"] == "/a/"


def test_closing_a_tool_renames_no_other(mount):
    mount(path("a-b/", view()), path("a_b/", view()), EXPOSE="all", EXCLUDE=["/a-b/"])
    assert list(tools()) == ["get_a_b_2"]


def test_explicit_names_that_collide_are_an_error_that_names_both_routes(mount):
    mount(*(path(route, view(get=describe_route(name="it")(handler()))) for route in ("a/", "b/")))
    (problem,) = Server().catalog().problems
    assert "GET /a/ and GET /b/ are both the tool 'it'" in str(problem)
    assert call("it")["path"] == "/a/"


def test_a_long_name_is_shortened_in_a_way_that_depends_on_it_alone(mount):
    first, second = (re_path(f"^{'a' * 40}/{middle}/{'z' * 40}/$", view()) for middle in "12")
    mount(first, second, EXPOSE="all")
    names = list(tools())
    assert [len(name) for name in names] == [64, 64]
    mount(second, EXPOSE="all")
    assert list(tools()) == names[1:]


def test_tool_names_can_be_the_ids_of_the_openapi_schema():
    notes = viewset(serializer_class=AuthorSerializer)
    patterns = [*routed(notes, "api/notes"), path("api/v2/ping/", view())]
    paths = SchemaGenerator(patterns=patterns).get_schema(public=True)["paths"]
    urlconf = type("urls", (), {"urlpatterns": patterns})
    catalog = Server(expose="all", tool_names="operation_id").catalog(urlconf)
    assert set(catalog.tools) == {
        op["operationId"] for item in paths.values() for op in item.values()
    }
    assert "notes_list" in catalog.tools
