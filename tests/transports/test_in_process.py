"""A Server and a Caller, with no transport between them."""

import json
from threading import Event

import pytest
from django.urls import path
from rest_framework.permissions import IsAdminUser

from django_mcp import Caller, Server, describe_route, get_context
from django_mcp.protocol.errors import ProtocolError
from tests.dispatch.both_ways import Visitor, view_of, who
from tests.support.agent import LEGACY, Peer, data_of, error_of, token_header


@pytest.fixture
def caller(reader):
    return Caller.local(headers=token_header(reader))


@pytest.mark.parametrize("spell", [dict, json.dumps, lambda m: json.dumps(m).encode()])
def test_handle_answers_as_the_endpoint_does(caller, agent, book, spell):
    params = {"name": "book_retrieve", "arguments": {"id": book.pk}}
    message = Peer().message("tools/call", params)
    assert Server().handle(spell(message), caller) == agent.rpc("tools/call", params)


def test_handle_gives_a_notification_nothing_and_bad_input_an_error():
    server = Server()
    assert server.handle({"jsonrpc": "2.0", "method": "notifications/initialized"}) is None
    assert server.handle(b"{")["error"]["code"] == -32700
    assert server.handle(Peer().message("unknown"))["error"]["code"] == -32601


@pytest.mark.parametrize(("revision", "structured"), [(LEGACY, True), ("2024-11-05", False)])
def test_handle_takes_the_revision_of_a_handshake(caller, revision, structured):
    message = Peer(revision=revision).message("tools/call", {"name": "book_list"})
    result = Server().handle(message, caller, revision=revision)["result"]
    assert ("structuredContent" in result) is structured


def test_list_tools_is_what_the_endpoint_lists(reader, agent):
    assert Server().list_tools(Caller.local(user=reader)) == agent.result("tools/list")["tools"]


def test_a_server_has_options_of_its_own(caller):
    with pytest.raises(ProtocolError, match="Unknown tool"):
        Server(read_only=True).call_tool("review_create", {}, caller)
    assert error_of(Server().call_tool("review_create", {}, caller))["status"] == 400


def test_a_call_is_anonymous_unless_told_otherwise(db):
    assert error_of(Server().call_tool("book_list"))["status"] == 401


def test_a_trusted_user_skips_authenticators_but_not_permissions(mount, reader, librarian):
    staff = view_of(who, authentication_classes=[], permission_classes=[IsAdminUser])
    mount(path("staff/", staff), EXPOSE="all")
    results = [
        Server().call_tool("post_staff", caller=Caller.local(user=user))
        for user in (reader, librarian)
    ]
    assert error_of(results[0])["status"] == 403
    assert data_of(results[1]) == {"user": "librarian"}


def test_an_inactive_user_cannot_be_trusted(reader):
    reader.is_active = False
    with pytest.raises(PermissionError, match="not active"):
        Caller.local(user=reader)


def test_a_view_can_call_a_tool_for_its_own_caller(mount, reader):
    def assistant(request):
        return data_of(Server().call_tool("get_me", caller=Caller.from_request(request)))

    mount(path("me/", view_of(who)), path("assistant/", view_of(assistant)), EXPOSE="all")
    assert Visitor(reader).same("POST", "/assistant/").data == {"user": "reader"}


def test_a_call_reports_progress_and_can_be_cancelled(mount, caller):
    def count(request):
        context, done = get_context(request), 0
        while done < 10 and not context.cancelled:
            context.progress(done := done + 1)
        return {"done": done}

    view = describe_route(name="count", methods=["post"], progress=True)(view_of(count))
    mount(path("count/", view))
    cancel = Event()

    def stop_at_three(notification):
        if notification["params"]["progress"] == 3:
            cancel.set()

    result = Server().call_tool("count", caller=caller, send=stop_at_three, cancel=cancel)
    assert data_of(result) == {"done": 3}
