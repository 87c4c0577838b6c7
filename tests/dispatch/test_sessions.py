"""What a view does to its caller's session lasts, as it does over HTTP."""

import pytest
from django.contrib.auth import logout

from tests.dispatch.both_ways import browser
from tests.support.agent import data_of


@pytest.fixture(params=["db", "db, always saved", "signed_cookies"])
def visitor(request, settings, reader):
    engine, _, always = request.param.partition(",")
    settings.SESSION_ENGINE = f"django.contrib.sessions.backends.{engine}"
    settings.SESSION_SAVE_EVERY_REQUEST = bool(always)
    return browser(reader)


def count(request):
    request.session["count"] = request.session.get("count", 0) + 1
    return request.session["count"]


def test_a_write_is_kept(serve, visitor):
    serve(count)
    assert [visitor.tool("post_probe").data for _ in range(2)] == [1, 2]
    assert visitor.http("POST", "/probe/").data == 3


def test_a_new_key_keeps_the_caller_signed_in(serve, visitor):
    serve(lambda request: request.session.cycle_key() or count(request))
    assert [visitor.tool("post_probe").data for _ in range(2)] == [1, 2]


def test_signing_out_succeeds_and_lasts(serve, visitor):
    serve(lambda request: logout(request) or "bye")
    assert visitor.tool("post_probe").data == "bye"
    assert visitor.agent.post("tools/list").status_code == 401


def test_a_view_that_fails_leaves_the_session_alone(serve, visitor):
    serve(lambda request: count(request) / (request.method == "GET"))
    assert visitor.tool("post_probe").status == 500
    assert visitor.tool("get_probe").data == 1


def test_a_token_callers_view_cannot_replace_the_session_beside_it(serve, reader, librarian):
    serve(count)
    visitor = browser(librarian, Authorization=f"Token {reader.auth_token.key}")
    assert not visitor.agent.post("tools/call", {"name": "post_probe"}).cookies


def test_a_session_that_the_headers_hook_supplies_is_not_handed_out(serve, reader, librarian):
    cookie = f"sessionid={browser(librarian).client.cookies['sessionid'].value}"
    serve(count, {"HEADERS": lambda context: {"Cookie": cookie}})
    response = browser(reader).agent.post("tools/call", {"name": "get_probe"})
    assert data_of(response.json()["result"]) == 1
    assert "sessionid" not in response.cookies
