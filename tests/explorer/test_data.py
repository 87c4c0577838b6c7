"""What the page is told about the endpoints."""

import json

from django.urls import include, path
from drf_spectacular.openapi import AutoSchema
from rest_framework.authentication import TokenAuthentication

from django_mcp import MCPView, Server, describe_prompt, describe_resource, describe_route
from tests.support.agent import Agent
from tests.support.views import handler, view


def get(client, rest, **query):
    return client.get(f"/mcp/explorer/{rest}/", query)


def test_every_route_is_a_tool_or_has_a_reason(staff):
    contents = get(staff, "contents").json()
    assert {"name": "book_list", "method": "GET", "path": "/api/books/"} in contents["tools"]
    reasons = {(route["method"], route["path"]): route["reason"] for route in contents["unexposed"]}
    assert "not among the actions" in reasons["DELETE", "/api/authors/{id}/"]


def test_a_definition_is_the_one_that_agents_get(staff, librarian):
    listed = Agent(librarian).list_tools()["book_destroy"]
    found = get(staff, "definition", kind="tools", name="book_destroy").json()
    assert found["definition"] == listed
    assert found["size"] == len(json.dumps(listed, separators=(",", ":")))
    assert found["writes"]


def test_no_schema_is_generated_until_a_tool_is_opened(staff, mount):
    generated = []

    class Watched(AutoSchema):
        def get_override_parameters(self):
            generated.append(self.path)
            return []

    mount(*(path(f"{name}/", view(schema=Watched())) for name in "ab"), EXPOSE="all")
    assert len(get(staff, "contents").json()["tools"]) == 2
    assert len(get(staff, "descriptions").json()) == 2
    assert generated == []
    get(staff, "definition", kind="tools", name="get_b")
    assert set(generated) == {"/b/"}


def test_a_tool_whose_schema_fails_says_why(staff, mount):
    class Broken(AutoSchema):
        def get_override_parameters(self):
            raise KeyError("shelf")

    mount(path("a/", view(schema=Broken())), EXPOSE="all")
    assert (
        "KeyError('shelf')" in get(staff, "definition", kind="tools", name="get_a").json()["fault"]
    )


def test_resources_and_prompts_are_there(staff, mount):
    marked = describe_prompt("greet")(describe_resource("note://{id}")(handler()))
    mount(path("notes/<int:id>/", view(get=marked)))
    contents = get(staff, "contents").json()
    assert [entry["name"] for entry in contents["prompts"]] == ["greet"]
    found = get(staff, "definition", kind="resources", name=contents["resources"][0]["name"])
    assert found.json()["definition"]["uriTemplate"] == "note://{id}"


def test_the_explorers_views_are_never_tools(staff, mount):
    mount(EXPOSE="all")
    assert get(staff, "contents").json()["tools"] == []


def test_each_endpoint_has_its_own_contents(staff, mount):
    server = Server(name="Narrow", exclude=["/b/"], authentication_classes=[TokenAuthentication])
    notes = (path(f"{name}/", view(get=describe_route()(handler()))) for name in "ab")
    mount(*notes, path("narrow/", MCPView.as_view(server=server)))
    assert [each["url"] for each in get(staff, "endpoints").json()["endpoints"]] == [
        "/narrow/",
        "/mcp/",
    ]
    narrow, wide = (get(staff, "contents", endpoint=number).json() for number in (0, 1))
    assert (len(narrow["tools"]), narrow["takes_session"]) == (1, False)
    assert (len(wide["tools"]), wide["takes_session"]) == (2, True)
    assert get(staff, "definition", endpoint=0, kind="tools", name="get_b").status_code == 404
    assert get(staff, "contents", endpoint=2).status_code == 404


def test_an_endpoints_path_parameters_come_from_the_explorers_address(staff, mount):
    mount(path("<slug:tenant>/", include("django_mcp.urls", namespace="tenant")))
    inside = staff.get("/acme/mcp/explorer/endpoints/").json()["endpoints"]
    assert inside[0] == {"path": "/{tenant}/mcp/", "url": "/acme/mcp/"}
    assert get(staff, "endpoints").json()["endpoints"][0]["url"] is None


def test_a_mistake_in_the_settings_is_explained(staff, mount):
    mount(READONLY=True)
    response = get(staff, "contents")
    assert response.status_code == 500
    assert "Did you mean 'READ_ONLY'?" in response.text
