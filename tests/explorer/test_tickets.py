"""Who is shown the HTTP request that a call became."""

import json
import time
from itertools import repeat

import pytest
from django.test import Client
from django.urls import path
from rest_framework.response import Response

from tests.support.agent import Agent, data_of
from tests.support.views import view

CALL = {"name": "book_list", "arguments": {"search": "shelley"}}


@pytest.fixture
def issued(staff):
    return staff.get("/mcp/explorer/ticket/").json()


def reply_to(agent, message_id, ticket, call=CALL):
    agent.ids = repeat(message_id)
    return agent.post("tools/call", call, headers={"Mcp-Explorer-Ticket": ticket}).json()


def test_a_ticket_adds_the_request_and_changes_nothing_else(agent, reader, issued):
    reply = reply_to(agent, issued["id"], issued["ticket"])
    assert reader.auth_token.key not in json.dumps(reply)
    transcript = reply.pop("transcript")
    assert (transcript["target"], transcript["status"]) == ("/api/books/?search=shelley", 200)
    assert reply == reply_to(agent, issued["id"], None)


def test_a_bad_ticket_is_as_good_as_none(agent, issued, monkeypatch):
    message_id, ticket = issued["id"], issued["ticket"]
    plain = reply_to(agent, message_id, None)
    for bad in ("", message_id, ticket[:-2], "é:é:é"):
        assert reply_to(agent, message_id, bad) == plain
    assert reply_to(agent, "another", ticket) == plain | {"id": "another"}
    later = time.time() + 61
    monkeypatch.setattr(time, "time", lambda: later)
    assert reply_to(agent, message_id, ticket) == plain


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Token wrong"}])
def test_a_ticket_is_no_credential(issued, headers):
    reply = reply_to(Agent(headers=headers), issued["id"], issued["ticket"])
    assert reply.keys() == {"jsonrpc", "error"}


def test_the_view_never_sees_the_ticket(agent, issued, mount):
    mount(path("a/", view(get=lambda self, request: Response(dict(request.headers)))), EXPOSE="all")
    seen = data_of(reply_to(agent, issued["id"], issued["ticket"], {"name": "get_a"})["result"])
    assert "Authorization" in seen
    assert issued["ticket"] not in seen.values()


@pytest.mark.parametrize("in_session", [False, True])
def test_the_csrf_token_that_comes_with_it_lets_a_login_write(librarian, settings, in_session):
    settings.CSRF_USE_SESSIONS = in_session
    client = Client(enforce_csrf_checks=True)
    client.force_login(librarian)
    given = client.get("/mcp/explorer/ticket/").json()
    call = {"name": "author_create", "arguments": {"name": "Anne Brontë", "born": 1820}}
    assert "error" in reply_to(Agent(client=client), given["id"], given["ticket"], call)
    agent = Agent(client=client, headers=given["csrf"])
    transcript = reply_to(agent, given["id"], given["ticket"], call)["transcript"]
    assert transcript["status"] == 201
    for secret in (*given["csrf"].values(), client.session.session_key):
        assert secret not in json.dumps(transcript)
