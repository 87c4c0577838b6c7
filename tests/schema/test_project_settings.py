import pytest
from django.urls import path
from djangorestframework_camel_case.parser import CamelCaseJSONParser
from djangorestframework_camel_case.render import CamelCaseJSONRenderer
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.generics import GenericAPIView
from rest_framework.response import Response

from django_mcp import describe_route
from tests.schema.specimens import Cat, serializer
from tests.support.views import call, handler, inputs, reasons, tools, view, view_class

CAMEL_CASE = "drf_spectacular.contrib.djangorestframework_camel_case.camelize_serializer_fields"


def hide_internal(endpoints):
    return [
        ("/renamed" + path, *rest) for path, *rest in endpoints if not path.startswith("/internal/")
    ]


def patch_one_path(result, **kwargs):
    result["paths"]["/it/"]["get"]["parameters"] = [{"name": "added", "in": "query"}]
    return result


@pytest.mark.usefixtures("dialect")
def test_the_schema_of_a_camel_case_api_matches_the_wire(mount, spectacular, settings):
    spectacular(POSTPROCESSING_HOOKS=[CAMEL_CASE], CAMELIZE_NAMES=True)
    settings.MIDDLEWARE = [
        *settings.MIDDLEWARE,
        "djangorestframework_camel_case.middleware.CamelCaseMiddleWare",
    ]
    person = serializer(first_name=s.CharField(help_text="Given."))

    @describe_route(
        name="it", body=person, output=person, query=serializer(dry_run=s.BooleanField())
    )
    def post(self, request, team_id):
        assert (team_id, request.query_params["dry_run"]) == (7, "true")
        return Response({"first_name": request.data["first_name"]})

    camel = {"parser_classes": [CamelCaseJSONParser], "renderer_classes": [CamelCaseJSONRenderer]}
    mount(path("<int:team_id>/", view(post=post, **camel)))
    assert {name: schema["type"] for name, schema in inputs("it").items()} == {
        "team_id": "integer",
        "dryRun": "boolean",
        "firstName": "string",
    }
    assert list(tools()["it"]["outputSchema"]["properties"]) == ["firstName"]
    assert call("it", {"team_id": 7, "dryRun": True, "firstName": "Ada"}) == {"firstName": "Ada"}


def test_paths_rewritten_for_the_document_change_neither_names_nor_requests(mount, spectacular):
    spectacular(
        SCHEMA_PATH_PREFIX="/api",
        SCHEMA_PATH_PREFIX_TRIM=True,
        SCHEMA_PATH_PREFIX_INSERT="/gateway",
        SCHEMA_COERCE_PATH_PK_SUFFIX=True,
    )
    mount(path("api/<shelf_pk>/notes/<int:pk>/", view()), EXPOSE="all", INCLUDE=["tag:notes"])
    answer = call("get_api__shelf_pk_notes__id", {"shelf_pk": "a", "id": 1})
    assert answer["path"] == "/api/a/notes/1/"


def test_a_preprocessing_hook_hides_a_route_even_from_describe_route(mount, spectacular):
    spectacular(PREPROCESSING_HOOKS=[f"{__name__}.hide_internal"])
    described = describe_route()(view_class()).as_view()
    mount(path("internal/", described), path("it/", described))
    assert list(tools()) == ["get_it"]
    assert "preprocessing hook" in reasons()["GET /internal/"]


def add_the_servers_address(result, request, **kwargs):
    return result | {"servers": [{"url": request.build_absolute_uri("/")}]}


def test_a_postprocessing_hook_that_needs_a_request_costs_no_tool(agent, spectacular):
    spectacular(POSTPROCESSING_HOOKS=[f"{__name__}.add_the_servers_address"])
    assert "rating" in agent.list_tools()["review_create"]["inputSchema"]["properties"]


def test_a_postprocessing_hook_for_one_path_breaks_no_other(mount, spectacular):
    spectacular(POSTPROCESSING_HOOKS=[f"{__name__}.patch_one_path"])
    mount(path("it/", view()), path("other/", view()), EXPOSE="all")
    assert (list(inputs("get_it")), list(inputs("get_other"))) == (["added"], [])


def test_views_work_with_drfs_own_schema_class(mount, settings):
    drf_schema = {"DEFAULT_SCHEMA_CLASS": "rest_framework.schemas.openapi.AutoSchema"}
    settings.REST_FRAMEWORK = settings.REST_FRAMEWORK | drf_schema
    cats = view_class(GenericAPIView, post=handler("Add a cat."), serializer_class=Cat)
    mount(
        path("cats/", describe_route()(cats).as_view()),
        path("it/", view(get=extend_schema(parameters=[OpenApiParameter("q")])(handler()))),
        path("hidden/", view(get=extend_schema(exclude=True)(handler()))),
    )
    assert {name: list(inputs(name)) for name in tools()} == {
        "post_cats": ["kind", "lives"],
        "get_it": ["q"],
    }
    assert tools()["post_cats"]["description"] == "Add a cat."
    assert call("post_cats", {"kind": "cat", "lives": 9})["data"]["lives"] == 9
