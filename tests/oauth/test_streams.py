"""Inner requests that are made in other threads, after the endpoint has answered."""

from queue import SimpleQueue

import pytest
from django.urls import path

from django_mcp import describe_resource, notify
from tests.oauth import notes
from tests.oauth.clients import agent_with, stored_token
from tests.support.processes import PATIENCE

pytestmark = pytest.mark.django_db(transaction=True)


def test_the_token_works_in_the_thread_of_a_stream(site, reader):
    site(notes.notes_at("slow", progress=True))
    agent = agent_with(stored_token(reader, "mcp:write"))
    response = agent.post("tools/call", {"name": "slow_post", "_meta": {"progressToken": 1}})
    assert b"notifications/progress" in response.getvalue()
    assert notes.written == ["reader"]


def test_a_listeners_token_reaches_the_view_at_every_change(site, assistant):
    statuses = SimpleQueue()

    @describe_resource("note://all")
    class Watched(notes.Notes):
        def finalize_response(self, request, response):
            statuses.put(response.status_code)
            return super().finalize_response(request, response)

    site(path("watched/", Watched.as_view()), BUS="memory")
    token = assistant.token()
    wanted = {"notifications": {"resourceSubscriptions": ["note://all"]}}
    events = iter(agent_with(token).post("subscriptions/listen", wanted))
    assert b"note://all" in next(events)

    notify.resource_updated("note://all")
    assert b"notifications/resources/updated" in next(e for e in events if not e.startswith(b":"))
    assert [statuses.get(timeout=PATIENCE) for _ in range(2)] == [200, 200]
