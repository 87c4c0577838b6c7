"""Caches share no more between callers than over HTTP, and no answer is partial or compressed."""

import gzip
import itertools
import json

import pytest
from django.core.cache import cache
from django.urls import path
from django.views.decorators.cache import cache_page
from django.views.decorators.vary import vary_on_headers

from django_mcp import Caller, Server, describe_route
from tests.dispatch.both_ways import Visitor, view_of, who
from tests.support.agent import data_of, error_of


@pytest.fixture
def site_wide_cache(settings):
    settings.MIDDLEWARE = [
        "django.middleware.cache.UpdateCacheMiddleware",
        *settings.MIDDLEWARE,
        "django.middleware.cache.FetchFromCacheMiddleware",
    ]


@pytest.fixture(params=["site-wide", "cache_page"])
def cached(request, mount):
    """Serve a view behind one of Django's caches, with the Vary that the project gives it."""

    def cached(answer, *vary):
        view = vary_on_headers(*vary)(view_of(answer))
        if request.param == "site-wide":
            request.getfixturevalue("site_wide_cache")
        else:
            view = cache_page(60)(view)
        mount(path("probe/", view), EXPOSE="all")

    return cached


def test_each_caller_gets_their_own_cached_answer(cached, reader, neighbour):
    runs = itertools.count(1)
    cached(lambda request: who(request) | {"run": next(runs)}, "Authorization")
    for _ in range(2):
        assert Visitor(reader).tool("get_probe").data == {"user": "reader", "run": 1}
        assert Visitor(neighbour).tool("get_probe").data == {"user": "neighbour", "run": 2}


def test_a_call_shares_with_the_next_caller_just_what_a_request_does(cached, reader, neighbour):
    cached(who)
    Visitor(reader).http("GET", "/probe/")
    after_request = Visitor(neighbour).http("GET", "/probe/")
    cache.clear()
    Visitor(reader).tool("get_probe")
    assert Visitor(neighbour).tool("get_probe") == after_request


def test_trusted_local_users_do_not_share_answers(cached, reader, neighbour):
    cached(who, "Authorization")
    server = Server()
    for user in (reader, neighbour):
        result = server.call_tool("get_probe", caller=Caller.local(user=user))
        assert data_of(result) == {"user": user.username}
    assert error_of(server.call_tool("get_probe"))["status"] == 401


def test_a_cache_cannot_hand_out_another_views_answer(site_wide_cache, mount, reader):
    hidden = view_of(lambda request: {"hidden": True}, authentication_classes=[])
    hidden.cls.permission_classes = []
    page = describe_route(name="page", methods=["get"])(view_of(lambda request, slug: {"is": slug}))
    mount(path("pages/me/", hidden), path("pages/<slug>/", page))
    visitor = Visitor(reader)
    # The very headers that a call sends, so that the cache would answer it.
    accept = {"Accept": "application/json, */*"}
    assert visitor.client.get("/pages/me/", headers=accept).json() == {"hidden": True}
    assert "another view" in error_of(visitor.agent.call("page", {"slug": "me"}))["error"]
    assert visitor.tool("page", {"slug": "you"}).data == {"is": "you"}


def test_the_endpoints_own_answers_are_never_stored(agent):
    assert agent.post("tools/list")["Cache-Control"] == "no-store"


def test_the_answer_is_not_compressed(serve, settings, reader):
    serve(lambda request: {"text": "la " * 500})
    settings.MIDDLEWARE = ["django.middleware.gzip.GZipMiddleware", *settings.MIDDLEWARE]
    agent = Visitor(reader, headers={"Accept-Encoding": "gzip"}).agent
    reply = json.loads(gzip.decompress(agent.post("tools/call", {"name": "get_probe"}).content))
    assert data_of(reply["result"]) == {"text": "la " * 500}


def test_the_answer_is_never_a_304(serve, add_middleware, reader):
    serve(who)
    add_middleware("django.middleware.http.ConditionalGetMiddleware")
    visitor = Visitor(reader, headers={"If-None-Match": "*"})
    assert visitor.http("GET", "/probe/").status == 304
    assert visitor.tool("get_probe") == (200, {"user": "reader"})
