"""System checks."""

import re
from pathlib import Path
from types import ModuleType

import pytest
from django.contrib.auth.models import User
from django.core.checks import run_checks
from django.db import DatabaseError, connection, transaction
from django.urls import include, path
from rest_framework import authentication, permissions

import django_mcp
from django_mcp import MCPView, Server, describe_resource, describe_route
from django_mcp.server import default_server
from tests.support.processes import ROOT
from tests.support.views import handler, view
from tests.tooling.broken import doubtful, unschematic


def findings(deploy=False):
    messages = run_checks(tags=["django_mcp"], include_deployment_checks=deploy)
    found = {message.id[-4:]: f"{message.msg} {message.hint}" for message in messages}
    assert len(found) == len(messages)
    assert all(message.hint for message in messages)
    return found


def tool(name=None, **attributes):
    return view(get=describe_route(name=name)(handler()), **attributes)


def hide_everything(endpoints):
    return []


def read_a_missing_table(endpoints):
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM not_migrated_yet")


def carry_on_without_the_table(endpoints):
    try:
        return read_a_missing_table(endpoints)
    except DatabaseError:
        return []


def read_an_empty_table(endpoints):
    return endpoints if User.objects.get(username="admin") else []


@pytest.fixture
def hook(settings, monkeypatch):
    from drf_spectacular.settings import spectacular_settings

    def hook(function):
        settings.SPECTACULAR_SETTINGS = {"PREPROCESSING_HOOKS": [function]}
        monkeypatch.setattr(spectacular_settings, "PREPROCESSING_HOOKS", [function])

    return hook


class OwnPermission(permissions.BasePermission):
    def has_permission(self, request, view):
        raise AssertionError("A check must not run the project's permissions.")


class BearerAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"


def test_the_example_project_passes():
    assert findings(deploy=True) == {}


@pytest.mark.parametrize(
    ("options", "check", "words"),
    [
        ({"READONLY": True}, "E001", "Did you mean 'READ_ONLY'?"),
        ({"EXPOSE": "everything"}, "E002", "'annotated'"),
        ({"EXCLUDE": ["/api/admim/*"]}, "E003", "/api/admim/*"),
    ],
)
def test_a_mistake_in_the_setting_is_reported_once(mount, options, check, words):
    mount(path("other/", MCPView.as_view(server=Server())), **options)
    found = findings(deploy=True)
    assert list(found) == [check]
    assert words in found[check]


def test_every_mounted_server_is_checked(mount):
    mount(path("other/", MCPView.as_view(server=Server(readonly=True))))
    assert "'read_only'" in findings()["E001"]


def test_a_project_with_no_endpoint_is_checked_for_stdio(settings):
    settings.ROOT_URLCONF = urlconf = ModuleType("urls")
    urlconf.urlpatterns = [path("a/", tool("same")), path("b/", tool("same"))]
    assert "GET /a/ and GET /b/" in findings()["E004"]


def test_a_resource_that_cannot_fill_its_path(mount):
    mount(path("a/<int:pk>/", view(get=describe_resource("a://all")(handler()))))
    assert list(findings()) == ["E005"]


def test_urls_mounted_under_a_second_mcp(mount):
    mount(path("api/mcp/", include("django_mcp.urls", namespace="twice")))
    assert "/api/mcp/mcp/" in findings()["W001"]


@pytest.mark.parametrize(
    ("classes", "is_open"),
    [
        ([], True),
        ([permissions.AllowAny], True),
        ([permissions.IsAdminUser | permissions.AllowAny], True),
        ([permissions.AllowAny, permissions.IsAuthenticated], False),
        ([permissions.IsAuthenticatedOrReadOnly], False),
        ([OwnPermission], False),
    ],
)
def test_an_endpoint_open_to_anonymous_callers(mount, classes, is_open):
    mount(PERMISSION_CLASSES=classes)
    assert ("W002" in findings()) is is_open


@pytest.mark.parametrize(
    ("authenticators", "permission", "is_stranded"),
    [
        ([authentication.BasicAuthentication], permissions.IsAuthenticated, True),
        ([authentication.BasicAuthentication], OwnPermission, True),
        ([], permissions.IsAuthenticated, True),
        ([authentication.BasicAuthentication], permissions.AllowAny, False),
        ([authentication.SessionAuthentication], permissions.IsAuthenticated, False),
        ([BearerAuthentication], permissions.IsAuthenticated, False),
        ([], OwnPermission, False),
    ],
)
def test_a_view_that_no_authenticator_reaches(mount, authenticators, permission, is_stranded):
    mount(path("a/", tool(authentication_classes=authenticators, permission_classes=[permission])))
    assert ("W003" in findings()) is is_stranded


def test_a_described_route_that_a_hook_hides(mount, hook):
    hook(hide_everything)
    mount(*(path(f"{n}/", tool()) for n in range(5)), path("plain/", view()), EXPOSE="all")
    assert "GET /0/, GET /1/, GET /2/ and 2 more" in findings()["W004"]


@pytest.mark.parametrize("function", [read_a_missing_table, carry_on_without_the_table])
def test_a_database_that_is_not_migrated_is_no_finding(db, mount, hook, monkeypatch, function):
    hook(function)
    mount(path("a/", tool("a")))
    assert findings(deploy=True) == {}
    monkeypatch.setattr("drf_spectacular.settings.spectacular_settings.PREPROCESSING_HOOKS", [])
    assert list(default_server().catalog().tools) == ["a"]


def test_the_projects_own_exception_is_no_bar_to_migrating(db, mount, hook):
    hook(read_an_empty_table)
    mount(path("a/", tool()))
    assert "DoesNotExist" in findings()["W005"]


def test_schemas_are_generated_only_under_deploy(mount):
    mount(path("a/", unschematic), path("b/", doubtful))
    assert findings() == {}
    assert not any("operation" in vars(each) for each in default_server().catalog().tools.values())
    found = findings(deploy=True)
    assert "POST /a/" in found["W010"]
    assert "post_b" in found["W011"]


def test_a_missing_serializer_matters_only_for_a_body(mount):
    mount(path("a/", tool()))
    assert findings(deploy=True) == {}
    mount(path("a/", view(post=describe_route()(handler()))))
    assert "no serializer" in findings(deploy=True)["W011"]


def test_confirmations_need_a_shared_cache_in_production(desk, settings):
    assert findings() == {}
    assert "shred, sign" in findings(deploy=True)["W012"]
    backend = "django.core.cache.backends.db.DatabaseCache"
    settings.CACHES = {"default": {"BACKEND": backend, "LOCATION": "cache"}}
    assert "W012" not in findings(deploy=True)


def test_the_memory_bus_in_production(mount):
    mount(BUS="memory")
    assert (list(findings()), list(findings(deploy=True))) == ([], ["W013"])


@pytest.mark.parametrize(
    ("kind", "header", "words"),
    [("string", "A b", "no header name"), ("number", "B", "not a string"), ("string", "a", "two")],
)
def test_a_mirrored_header_that_clients_would_refuse(mount, kind, header, words):
    properties = {
        "a": {"type": "string", "x-mcp-header": "A"},
        "b": {"type": kind, "x-mcp-header": header},
    }
    mark = describe_route(body={"type": "object", "properties": properties})
    mount(path("a/", view(post=mark(handler()))))
    assert words in findings(deploy=True)["W014"]


def test_every_id_is_documented():
    source = "".join(file.read_text() for file in Path(django_mcp.__file__).parent.rglob("*.py"))
    used = set(re.findall(r'"(?:django_mcp\.)?([EW]\d{3})"', source))
    assert used == set(re.findall(r"`([EW]\d{3})`", (ROOT / "docs/checks.md").read_text()))
