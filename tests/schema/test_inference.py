import pytest
from django.urls import path
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.decorators import action
from rest_framework.filters import SearchFilter
from rest_framework.generics import GenericAPIView
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from django_mcp import Server, describe_route
from django_mcp.server import default_server
from testproject.library.models import Book
from tests.schema.specimens import Cat, Dog, serializer
from tests.support.agent import Agent, data_of
from tests.support.views import Open, call, handler, inputs, routed, tools, view, view_class


class Cats(Open, GenericViewSet):
    queryset = Book.objects.none()
    serializer_class = Cat
    filter_backends = [SearchFilter]

    @action(detail=False, methods=["post"])
    def feed(self, request):
        return Response(self.get_serializer().data)

    @action(detail=False, methods=["post"])
    def adopt(self, request):
        self.get_serializer(data=request.data).is_valid(raise_exception=True)

    @action(detail=False, methods=["post"])
    def swap(self, request):
        dog = Dog(data=request.data)
        dog.is_valid(raise_exception=True)
        return Response(dog.data)

    @action(detail=False, methods=["post"], serializer_class=Dog)
    def train(self, request):
        return Response(request.data)

    @action(detail=False, methods=["get", "post"])
    def strays(self, request):
        return self.paginate_queryset(self.filter_queryset(self.get_queryset()))

    @action(detail=False, methods=["delete"])
    def rehome(self, request):
        return Response(self.request.data)

    @action(detail=False, methods=["delete"])
    def forget(self, request):
        return Response(self.get_serializer().data)


@pytest.mark.parametrize(
    ("name", "arguments", "required"),
    [
        ("post_cats_feed", ["kind", "lives"], []),
        ("post_cats_adopt", ["kind", "lives"], ["kind", "lives"]),
        ("post_cats_swap", ["body"], []),
        ("post_cats_train", ["kind", "tricks"], ["kind", "tricks"]),
        ("get_cats_strays", ["page", "search"], []),
        ("post_cats_strays", ["kind", "lives"], []),
        ("delete_cats_rehome", ["body"], []),
        ("delete_cats_forget", [], []),
    ],
)
def test_a_custom_action_takes_what_its_code_uses(mount, name, arguments, required):
    mount(*routed(Cats, "cats"), EXPOSE="all")
    assert list(inputs(name)) == arguments
    assert tools()[name]["inputSchema"].get("required", []) == required


def test_an_action_that_ignores_its_viewsets_serializer_is_callable(mount):
    mount(*routed(Cats, "cats"), EXPOSE="all")
    dog = {"kind": "dog", "tricks": ["sit"]}
    assert call("post_cats_swap", {"body": dog}) == dog


def test_an_undeclared_body_is_an_object_or_a_list(mount):
    mount(path("it/", view(post=handler())), EXPOSE="all")
    assert inputs("post_it")["body"]["anyOf"] == [
        {"type": "object"},
        {"type": "array", "items": {}},
    ]


@pytest.mark.parametrize("method", ["post", "delete"])
def test_request_none_means_no_body(mount_body, method):
    mount_body(None, method)
    assert inputs(f"{method}_it") == {}


@pytest.mark.parametrize("method", ["post", "patch", "delete"])
def test_a_declared_list_is_a_required_body(mount_body, method):
    mount_body(Cat(many=True), method)
    assert tools()[f"{method}_it"]["inputSchema"]["required"] == ["body"]
    assert list(inputs(f"{method}_it")["body"]["items"]["properties"]) == ["kind", "lives"]


def test_json_is_described_and_sent_where_each_encoding_has_its_own_schema(mount_body):
    mount_body({"multipart/form-data": Dog, "application/json": Cat})
    assert list(inputs("post_it")) == ["kind", "lives"]
    assert call("post_it", {"kind": "cat", "lives": 9})["data"]["lives"] == 9


def test_a_body_that_is_either_json_or_a_file_can_be_both(mount):
    @extend_schema(
        request={
            "application/json": Cat(many=True),
            "multipart/form-data": serializer(csv=s.FileField()),
        }
    )
    def post(self, request):
        return Response(request.FILES["csv"].read().decode() if request.FILES else request.data)

    mount(path("it/", view(post=post)))
    cats, file = [{"kind": "cat", "lives": 9}], {"filename": "a.csv", "content_base64": "Y2F0"}
    assert [arm["type"] for arm in inputs("post_it")["body"]["anyOf"]] == ["array", "object"]
    assert call("post_it", {"body": cats}) == cats
    assert call("post_it", {"body": {"csv": file}}) == "cat"


def test_describe_route_replaces_the_filters_and_the_body_but_not_the_pages(mount):
    @describe_route(query=serializer(near=s.CharField()), body=Dog)
    @extend_schema(parameters=[OpenApiParameter("old")])
    @action(detail=False, methods=["post"])
    def find(self, request):
        return self.paginate_queryset(self.filter_queryset(self.get_queryset()))

    mount(*routed(type("Finder", (Cats,), {"find": find}), "cats"))
    assert list(inputs("post_cats_find")) == ["near", "page", "kind", "tricks"]


def test_the_projects_own_auto_schema_still_counts(mount):
    class Tenanted(AutoSchema):
        def __init__(self, name="unset"):
            super().__init__()
            self.name = name

        def get_override_parameters(self):
            return [OpenApiParameter(self.name)]

    mount(path("it/", view(schema=Tenanted("tenant"))), EXPOSE="all")
    assert list(inputs("get_it")) == ["tenant"]


@pytest.mark.parametrize("public", [Cat, s.Serializer])
def test_a_serializer_chosen_by_user_is_shown_as_for_nobody_and_used_as_for_the_caller(
    mount, librarian, public
):
    class ByRole(GenericAPIView):
        def post(self, request):
            self.get_serializer(data=request.data).is_valid(raise_exception=True)
            return Response(request.data)

        def get_serializer_class(self):
            return serializer(note=s.CharField()) if self.request.user.is_staff else public

    mount(path("it/", ByRole.as_view()), EXPOSE="all")
    assert list(inputs("post_it")) == list(public().fields)
    arguments = {"note": "x"} | ({"kind": "cat", "lives": 1} if public is Cat else {})
    assert data_of(Agent(librarian).call("post_it", arguments)) == arguments


def test_a_serializer_that_needs_a_real_user_leaves_the_body_open_with_a_warning(mount):
    cls = view_class(
        GenericAPIView, post=handler(), get_serializer_class=lambda self: self.request.user.profile
    )
    mount(path("it/", cls.as_view()), EXPOSE="all")
    assert call("post_it", {"body": {"a": 1}})["data"] == {"a": 1}
    (warning,) = Server().catalog().tools["post_it"].operation.warnings
    assert "no attribute 'profile'" in warning


def test_a_view_whose_schema_raises_costs_only_its_own_tool(mount, capsys):
    class Broken(s.Serializer):
        def get_fields(self):
            raise RuntimeError("no tenant")

    broken = view_class(GenericAPIView, post=handler(), serializer_class=Broken)
    mount(path("broken/", broken.as_view()), path("sound/", view(post=handler())), EXPOSE="all")
    assert list(tools()) == ["post_sound"]
    fault = Server().catalog().tools["post_broken"].fault
    assert "View.post raised RuntimeError('no tenant')" in fault
    assert "describe_route(" in fault
    assert "Warning [" not in capsys.readouterr().err

    describe_route(body=Cat)(broken)
    mount(path("broken/", broken.as_view()))
    assert list(inputs("post_broken")) == ["kind", "lives"]


def test_a_field_that_cannot_be_described_is_left_to_the_serializer(mount_body):
    lazy = s.PrimaryKeyRelatedField(queryset=lambda: Book.objects.all(), help_text="Which book.")
    mount_body(serializer(book=lazy, note=s.CharField()))
    assert inputs("post_it")["book"]["description"] == "Which book."
    assert call("post_it", {"book": 1, "note": "x"})["data"] == {"book": 1, "note": "x"}
    warnings = default_server().catalog().tools["post_it"].operation.warnings
    assert any("'book' is left untyped" in warning for warning in warnings)
