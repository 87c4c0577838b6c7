"""Inner requests that are made in other threads, after the endpoint has answered."""

from itertools import islice
from queue import SimpleQueue

import pytest
from django.urls import path
from django.utils import timezone
from oauth2_provider.models import AccessToken

from django_mcp import describe_resource, notify
from tests.oauth import notes
from tests.oauth.clients import agent_with, stored_token
from tests.support.processes import PATIENCE

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def listen(request):
    def listen(token, **wanted):
        stream = agent_with(token).post("subscriptions/listen", {"notifications": wanted})
        request.addfinalizer(stream.close)
        # Bounded, or the keep-alives of a stream that fails to end would hang the test.
        return (event for event in islice(stream, 20) if not event.startswith(b":"))

    return listen


def test_the_token_works_in_the_thread_of_a_stream(site, reader):
    site(notes.notes_at("slow", progress=True))
    agent = agent_with(stored_token(reader, "mcp:write"))
    response = agent.post("tools/call", {"name": "slow_post", "_meta": {"progressToken": 1}})
    assert b"notifications/progress" in response.getvalue()
    assert notes.written == ["reader"]


def test_a_listeners_token_reaches_the_view_at_every_change(site, assistant, listen):
    statuses = SimpleQueue()

    @describe_resource("note://all")
    class Watched(notes.Notes):
        def finalize_response(self, request, response):
            statuses.put(response.status_code)
            return super().finalize_response(request, response)

    site(path("watched/", Watched.as_view()), BUS="memory")
    events = listen(assistant.token(), resourceSubscriptions=["note://all"])
    assert b"note://all" in next(events)

    notify.resource_updated("note://all")
    assert b"notifications/resources/updated" in next(events)
    assert [statuses.get(timeout=PATIENCE) for _ in range(2)] == [200, 200]


@pytest.mark.parametrize("loss", ["revoked", "expired", "refreshed", "deactivated"])
def test_a_listener_ends_with_its_token(site, assistant, reader, listen, loss):
    site(BUS="memory")
    tokens = assistant.tokens()
    events = listen(tokens["access_token"], toolsListChanged=True)
    assert b"acknowledged" in next(events)
    notify.tools_changed()
    assert b"list_changed" in next(events)

    {
        "revoked": lambda: assistant.post("/o/revoke_token/", token=tokens["access_token"]),
        "expired": lambda: AccessToken.objects.update(expires=timezone.now()),
        "refreshed": lambda: assistant.refresh(tokens),
        "deactivated": lambda: type(reader).objects.update(is_active=False),
    }[loss]()
    notify.tools_changed()
    (last,) = events
    assert b'"resultType":"complete"' in last
