import random

import pytest
from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import Permission
from django.urls import path
from django.views.decorators.cache import never_cache
from rest_framework.authentication import BasicAuthentication
from rest_framework.permissions import (
    AllowAny,
    BasePermission,
    DjangoModelPermissions,
    DjangoModelPermissionsOrAnonReadOnly,
    DjangoObjectPermissions,
    IsAdminUser,
    IsAuthenticated,
    IsAuthenticatedOrReadOnly,
)
from rest_framework.response import Response
from rest_framework.throttling import BaseThrottle
from rest_framework.views import APIView

from django_mcp import Caller, Server
from django_mcp.permissions import IsMCPCall
from testproject.library.models import Book
from tests.search.shop import found
from tests.support.agent import Agent, error_of


class View(APIView):
    queryset = Book.objects.all()

    def get(self, request):
        return Response({})

    post = get


class MustView(DjangoModelPermissions):
    perms_map = {**DjangoModelPermissions.perms_map, "GET": ["%(app_label)s.view_%(model_name)s"]}


class Unknown(BasePermission):
    def has_permission(self, request, view):
        raise AssertionError("A list must not run this.")


class Counting(BaseThrottle):
    def allow_request(self, request, view):
        raise AssertionError("A list must not run this.")


class EveryoneAddsBooks(ModelBackend):
    def has_perm(self, user_obj, perm, obj=None):
        return perm == "library.add_book"


KNOWN = [
    *(AllowAny, IsAuthenticated, IsAdminUser, IsAuthenticatedOrReadOnly, IsMCPCall, BasePermission),
    *(DjangoModelPermissions, DjangoModelPermissionsOrAnonReadOnly, DjangoObjectPermissions),
    MustView,
]


def combination(chance, depth):
    if depth == 0 or chance.random() < 0.25:
        return chance.choice(KNOWN)
    first, second = combination(chance, depth - 1), combination(chance, depth - 1)
    return chance.choice([first & second, first | second, ~first])


def staff_only(**attributes):
    return type("Staff", (View,), {"permission_classes": [IsAdminUser], **attributes}).as_view()


def test_with_known_classes_the_list_is_exactly_what_views_admit(
    mount, reader, neighbour, librarian
):
    chance = random.Random(1)
    policies = [[combination(chance, 3) for _ in range(chance.randint(0, 2))] for _ in range(40)]
    patterns = [path(f"v{n}/", View.as_view(permission_classes=p)) for n, p in enumerate(policies)]
    mount(*patterns, EXPOSE="all", PERMISSION_CLASSES=[AllowAny])
    names = {tool["name"] for tool in Server().manifest()["tools"]}
    neighbour.is_superuser = True
    neighbour.save()
    for agent in (Agent(), Agent(reader), Agent(librarian), Agent(neighbour)):
        admitted = {name for name in names if not agent.call(name).get("isError")}
        assert set() < admitted < names
        assert set(agent.list_tools()) == admitted


@pytest.mark.parametrize(
    ("permissions", "listed"),
    [
        ([Unknown], True),
        ([~Unknown], True),
        ([IsAdminUser | Unknown], True),
        ([~(IsAuthenticated & Unknown)], True),
        ([IsAdminUser & Unknown], False),
        ([Unknown, IsAdminUser], False),
        ([~(IsAuthenticated | Unknown)], False),
        ([type("Renamed", (IsAdminUser,), {"message": "Staff only."})], False),
        ([type("Changed", (Unknown, IsAdminUser), {})], True),
        ([lambda: IsAdminUser()], True),
    ],
)
def test_an_unknown_class_keeps_a_tool_unless_the_rest_decides(mount, agent, permissions, listed):
    view = View.as_view(permission_classes=permissions, throttle_classes=[Counting])
    mount(path("v/", view), EXPOSE="all")
    assert ("get_v" in agent.list_tools()) is listed


@pytest.mark.parametrize(
    "view",
    [
        staff_only(get_permissions=lambda self: []),
        staff_only(check_permissions=lambda self, request: None),
        staff_only(initial=lambda self, request: None),
        staff_only(permission_classes=property(lambda self: [])),
        staff_only(authentication_classes=[BasicAuthentication]),
        staff_only(permission_classes=[MustView], get_queryset=lambda self: Book.objects.all()),
        never_cache(staff_only()),
    ],
)
def test_a_view_that_may_decide_otherwise_is_kept(mount, agent, view):
    mount(path("odd/", view), path("plain/", staff_only()), EXPOSE="all")
    assert list(agent.list_tools()) == ["get_odd", "post_odd"]


def test_everything_is_kept_when_views_may_get_other_credentials(mount, agent):
    mount(path("v/", staff_only()), EXPOSE="all", HEADERS=lambda context: {})
    assert "get_v" in agent.list_tools()


def test_an_unknown_user_loses_only_what_refuses_every_agent(mount, reader):
    humans = View.as_view(permission_classes=[~IsMCPCall])
    mount(path("staff/", staff_only()), path("humans/", humans), EXPOSE="all")
    assert [tool["name"] for tool in Server().list_tools()] == ["get_staff", "post_staff"]
    assert Server().list_tools(Caller.local(user=reader)) == []


def test_a_backend_of_the_project_is_asked(settings, agent):
    settings.AUTHENTICATION_BACKENDS = [f"{__name__}.EveryoneAddsBooks"]
    tools = agent.list_tools()
    assert "book_create" in tools
    assert "book_destroy" not in tools


class OnlySignsIn:
    def authenticate(self, request): ...


@pytest.mark.parametrize(
    "other", ["django.contrib.auth.backends.BaseBackend", f"{__name__}.OnlySignsIn"]
)
def test_a_backend_that_grants_nothing_changes_nothing(settings, agent, librarian, other):
    settings.AUTHENTICATION_BACKENDS = [other, *settings.AUTHENTICATION_BACKENDS]
    assert "book_create" in Agent(librarian).list_tools()
    assert "book_create" not in agent.list_tools()


def test_a_change_of_rights_shows_in_the_next_list(reader, neighbour):
    assert "book_create" not in Agent(reader).list_tools()
    reader.user_permissions.add(Permission.objects.get(codename="add_book"))
    assert "book_create" in Agent(reader).list_tools()
    assert "book_create" not in Agent(neighbour).list_tools()


def test_a_fitted_list_may_be_kept_briefly_and_by_its_caller_alone(agent):
    result = agent.result("tools/list")
    assert (result["cacheScope"], result["ttlMs"]) == ("private", 60_000)


def test_a_search_omits_what_the_list_would(library, agent, librarian):
    for query in ("add a book", "book_create"):
        assert found(Agent(librarian), query)[0] == "book_create"
        assert "book_create" not in found(agent, query)
    assert len(found(agent, "delete a book", limit=3)) == 3
    assert error_of(agent.call("describe_tool", {"name": "book_create"}))["status"] == 403
    assert "book_create" not in str(agent.rpc("tools/call", {"name": "book_creat"}))


def test_an_omitted_tool_is_still_judged_by_its_view(agent):
    assert error_of(agent.call("book_create"))["status"] == 403


def test_areas_and_the_writing_caller_are_fitted_too(mount, agent, librarian):
    books = View.as_view(permission_classes=[DjangoModelPermissions])
    mount(path("payroll/", staff_only()), path("books/", books), EXPOSE="all", CATALOG="search")
    assert "call_write_tool" in Agent(librarian).list_tools()
    assert "payroll" in str(Agent(librarian).list_tools())
    assert "call_write_tool" not in str(agent.list_tools())
    assert "payroll" not in str(agent.list_tools())
