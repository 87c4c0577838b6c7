import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import call_command
from django.urls import clear_url_caches, path
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.generics import GenericAPIView

from django_mcp import Server
from tests.schema.specimens import serializer
from tests.support.views import handler, view_class


@pytest.fixture
def generated(monkeypatch):
    """The operations that drf-spectacular is asked to generate."""
    operations, get_operation = [], AutoSchema.get_operation

    def record(self, path, regex, prefix, method, registry):
        operations.append(f"{method} {path}")
        return get_operation(self, path, regex, prefix, method, registry)

    monkeypatch.setattr(AutoSchema, "get_operation", record)
    return operations


@pytest.mark.parametrize(
    "options", [{}, {"EXPOSE": "all", "EXCLUDE": ["tag:loans"], "TOOL_NAMES": "operation_id"}]
)
@pytest.mark.django_db(databases="__all__")
def test_starting_and_checking_generate_nothing(generated, settings, agent, options):
    settings.DJANGO_MCP = options
    call_command("check")
    assert agent.result("server/discover")["capabilities"]["tools"] is not None
    assert generated == []


def test_a_call_generates_its_own_operation_once(generated, settings, agent):
    settings.DJANGO_MCP = {}
    for _ in range(2):
        assert not agent.call("book_list").get("isError")
    assert generated == ["GET /api/books/"]


def test_schemas_are_kept_until_the_urlconf_or_the_settings_change(generated, settings):
    server = Server(include=["book_list"])
    server.manifest()
    server.manifest()
    assert len(generated) == 1
    clear_url_caches()
    server.manifest()
    settings.DJANGO_MCP = {"ARGUMENTS": "nested"}
    server.manifest()
    assert len(generated) == 3


def test_responses_are_described_only_for_an_output_schema(monkeypatch):
    monkeypatch.delattr(AutoSchema, "_get_response_bodies")
    server = Server()
    assert len(server.manifest()["tools"]) == len(server.catalog().tools)


def test_threads_that_generate_at_once_each_get_their_own_views_schema(mount):
    # All these views share one schema object, and their serializers share a name.
    base = extend_schema(parameters=[OpenApiParameter("q")])(
        view_class(GenericAPIView, post=handler())
    )
    classes = [
        type("View", (base,), {"serializer_class": serializer(**{f"field{n}": s.CharField()})})
        for n in range(48)
    ]
    mount(*(path(f"{n}/", cls.as_view()) for n, cls in enumerate(classes)), EXPOSE="all")
    server = Server()

    def arguments_of(n):
        return list(server.catalog().tools[f"post_{n}"].definition["inputSchema"]["properties"])

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            found = list(pool.map(arguments_of, range(48)))
    finally:
        sys.setswitchinterval(interval)
    assert found == [["q", f"field{n}"] for n in range(48)]
