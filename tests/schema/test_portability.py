import pytest
from django.urls import path
from rest_framework.parsers import JSONParser, MultiPartParser

from django_mcp import Server, describe_route
from scripts.sweeping.portability import faults_of
from tests.schema.specimens import FIELDS, serializer
from tests.support.views import handler, tools, view

pytestmark = pytest.mark.usefixtures("dialect")


@pytest.mark.parametrize("arguments", ["flat", "nested"])
def test_every_tool_of_the_test_project_is_portable(arguments):
    server = Server(expose="all", arguments=arguments)
    definitions = server.manifest()["tools"]
    assert len(definitions) == len(server.catalog().tools) > 20
    assert [fault for definition in definitions for fault in faults_of(definition)] == []


@pytest.mark.parametrize("nullable", [False, True])
@pytest.mark.parametrize("role", ["body", "query", "output"])
def test_every_kind_of_field_is_portable_and_keeps_its_description(mount, role, nullable):
    fields = {
        name: make(help_text=f"About {name}.", allow_null=nullable) for name, make in FIELDS.items()
    }
    post = describe_route(**{role: serializer(**fields)})(handler())
    mount(path("it/", view(post=post, parser_classes=[JSONParser, MultiPartParser])))
    schema = tools()["post_it"]["outputSchema" if role == "output" else "inputSchema"]
    described = {name: schema["properties"][name].get("description", "") for name in FIELDS}
    assert {name: text for name, text in described.items() if f"About {name}." not in text} == {}
