"""Listening within one process. A change to the tools marks the end of what came before it."""

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import transaction
from django.http import HttpResponseGone
from django.urls import path
from django.utils.deprecation import MiddlewareMixin
from django.views.decorators.cache import never_cache
from rest_framework.decorators import api_view
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter
from rest_framework.throttling import BaseThrottle, UserRateThrottle
from rest_framework.viewsets import ReadOnlyModelViewSet

from django_mcp import MCPView, Server, describe_resource, describe_route, notify
from django_mcp.bus import Change, MemoryBus
from testproject.library.models import Book
from testproject.library.serializers import BookSerializer
from tests.beyond_tools.site import views
from tests.beyond_tools.streams import SUBSCRIPTION, events_of, gist
from tests.support.agent import LEGACY, Agent

pytestmark = pytest.mark.django_db(transaction=True, databases=["default", "other"])


class BrokenBus(MemoryBus):
    def publish(self, change):
        raise ConnectionError("The bus is down.")


class MissingIsGone(MiddlewareMixin):
    def process_exception(self, request, error):
        return HttpResponseGone() if isinstance(error, Book.DoesNotExist) else None


class Listener:
    def __init__(self, agent, wanted):
        self.response = agent.post("subscriptions/listen", {"notifications": wanted})
        assert self.response.streaming, self.response.json()
        self.events = events_of(self.response)
        self.acknowledgement = next(self.events)
        self.accepted = self.acknowledgement["params"]["notifications"]

    def heard(self, using=None):
        notify.tools_changed(using=using)
        return list(iter(lambda: gist(next(self.events)), "tools/list_changed"))


@pytest.fixture
def listen(site):
    site(BUS="memory", MAX_WSGI_LISTENERS=100)
    listeners = []

    def listen(agent, *uris, **wanted):
        wanted = {"toolsListChanged": True, "resourceSubscriptions": uris, **wanted}
        listeners.append(Listener(agent, wanted))
        return listeners[-1]

    yield listen
    for listener in listeners:
        listener.response.close()


def test_with_no_bus_nothing_is_advertised_and_notify_does_nothing(site, agent):
    site()
    capabilities = agent.result("server/discover")["capabilities"]
    assert capabilities["tools"] == capabilities["resources"] == capabilities["prompts"] == {}
    assert agent.post("subscriptions/listen", {"notifications": {}}).status_code == 404
    notify.tools_changed()


def test_a_bus_is_advertised_only_to_clients_that_can_listen(listen, agent, reader):
    capabilities = agent.result("server/discover")["capabilities"]
    assert capabilities["resources"] == {"listChanged": True, "subscribe": True}
    assert capabilities["tools"] == capabilities["prompts"] == {"listChanged": True}
    legacy = Agent(reader, revision=LEGACY)
    assert legacy.initialize()["capabilities"]["resources"] == {}
    assert legacy.rpc("resources/subscribe", {"uri": "book://1"})["error"]["code"] == -32601


def test_with_no_thread_for_listeners_nothing_is_advertised(site, agent):
    site(BUS="memory", MAX_WSGI_LISTENERS=0)
    assert agent.result("server/discover")["capabilities"]["tools"] == {}
    assert agent.post("subscriptions/listen", {"notifications": {}}).status_code == 404


def test_a_listener_hears_what_it_asked_for_under_its_own_id(listen, agent):
    listener = listen(agent, promptsListChanged=True, resourcesListChanged=False)
    assert listener.acknowledgement["method"] == "notifications/subscriptions/acknowledged"
    assert listener.accepted == {"toolsListChanged": True, "promptsListChanged": True}
    notify.resources_changed()
    notify.prompts_changed()
    assert next(listener.events) == {
        "jsonrpc": "2.0",
        "method": "notifications/prompts/list_changed",
        "params": {"_meta": {SUBSCRIPTION: 1}},
    }
    assert listener.heard() == []


def test_an_update_reaches_each_form_of_its_resource_and_no_other(listen, agent, books):
    one, other = (f"book://{book.pk}" for book in list(books.values())[:2])
    listener = listen(agent, one, f"{one}?format=json", other)
    notify.resource_updated(one)
    assert sorted(listener.heard()) == [one, f"{one}?format=json"]


def test_a_caller_can_subscribe_only_to_what_it_may_read(listen, agent, neighbour, book):
    theirs = book.loans.create(borrower=neighbour)
    closed = [f"loan://{theirs.pk}", "library://ledger", "book://99999", "nothing://here"]
    listener = listen(agent, f"book://{book.pk}", *closed)
    assert listener.accepted["resourceSubscriptions"] == [f"book://{book.pk}"]
    for uri in closed:
        notify.resource_updated(uri)
    assert listener.heard() == []


@pytest.mark.parametrize("options", [{"read_only": False}, {"confirm": True}])
def test_subscribing_never_runs_a_view_that_has_effects(listen, mount, reader, options):
    view = describe_resource("x://a")(api_view(["GET"])(lambda request: pytest.fail("It ran.")))
    mount(path("a/", describe_route(**options)(view)), BUS="memory")
    listener = listen(Agent(reader, capabilities={"elicitation": {}}), "x://a")
    assert listener.accepted == {"toolsListChanged": True}


def test_a_stream_with_nothing_to_wait_for_ends_at_once(listen, agent):
    listener = listen(agent, "library://ledger", toolsListChanged=False)
    (reply,) = listener.events
    assert (listener.accepted, reply["result"]["_meta"][SUBSCRIPTION]) == ({}, 1)


def test_a_listener_that_loses_a_right_is_told_no_more(listen, librarian):
    listener = listen(Agent(librarian), "library://ledger")
    notify.resource_updated("library://ledger")
    assert listener.heard() == ["library://ledger"]
    librarian.is_staff = False
    librarian.save()
    notify.resource_updated("library://ledger")
    assert listener.heard() == []


def test_a_listener_whose_token_has_gone_is_ended(listen, librarian):
    listener = listen(Agent(librarian), "library://ledger")
    librarian.auth_token.delete()
    notify.resource_updated("library://ledger")
    (reply,) = listener.events
    assert (reply["result"]["resultType"], reply["result"]["_meta"][SUBSCRIPTION]) == (
        "complete",
        1,
    )


def test_a_resource_that_has_gone_is_reported_once(listen, agent, reader, neighbour, book):
    loan = book.loans.create(borrower=reader)
    listener = listen(agent, uri := f"loan://{loan.pk}")
    book.loans.update(borrower=neighbour)
    for expected in ([uri], []):
        notify.resource_updated(uri)
        assert listener.heard() == expected


def test_other_peoples_writes_do_not_use_up_a_listeners_throttle(listen, mount, agent, book):
    class Twice(UserRateThrottle):
        rate = "2/hour"

    @describe_resource("book://{id}")
    class Books(ReadOnlyModelViewSet):
        queryset = Book.objects.all()
        serializer_class = BookSerializer
        throttle_classes = [Twice]

    router = SimpleRouter()
    router.register("books", Books)
    mount(*router.urls, BUS="memory")
    listener = listen(agent, uri := f"book://{book.pk}")
    for _ in range(5):
        notify.resource_updated(uri)
        assert listener.heard() == [uri]
    assert agent.result("resources/read", {"uri": uri})["contents"]
    assert agent.rpc("resources/read", {"uri": uri})["error"]["data"]["status"] == 429


def test_middleware_still_answers_for_a_view_that_raises(listen, mount, settings, agent, book):
    @describe_resource("book://{id}")
    @api_view(["GET"])
    def view(request, pk):
        return Response(Book.objects.get(pk=pk).title)

    settings.MIDDLEWARE = [*settings.MIDDLEWARE, f"{__name__}.MissingIsGone"]
    mount(path("books/<int:pk>/", view), BUS="memory")
    listener = listen(agent, uri := f"book://{book.pk}")
    book.delete()
    notify.resource_updated(uri)
    assert listener.heard() == [uri]


def test_a_decorated_views_update_waits_for_its_throttle(listen, mount, agent, book):
    verdicts = iter([True, False, True])

    class Moody(BaseThrottle):
        def allow_request(self, request, view):
            return next(verdicts)

        def wait(self):
            return 1

    view = never_cache(views.BookView.as_view(throttle_classes=[Moody]))
    mount(path("books/<int:pk>/", view), BUS="memory")
    listener = listen(agent, uri := f"book://{book.pk}")
    notify.resource_updated(uri)
    assert gist(next(listener.events)) == uri
    assert list(verdicts) == []


@pytest.mark.parametrize("using", [None, "other"])
def test_a_change_is_published_on_commit_and_never_after_a_rollback(listen, agent, using):
    listener = listen(agent, promptsListChanged=True, resourcesListChanged=True)
    with transaction.atomic(using):
        notify.resources_changed(using=using)
        transaction.set_rollback(True, using)
    with transaction.atomic(using):
        notify.prompts_changed(using=using)
        assert listener.heard(using=None if using else "other") == []
    assert listener.heard() == ["prompts/list_changed"]


def test_a_broken_bus_does_not_fail_the_write(site, agent, caplog):
    site(BUS=f"{__name__}.BrokenBus")
    assert agent.call("announce")["content"] == []
    assert repr(Change("tools")) in caplog.text


def test_a_server_can_have_a_bus_of_its_own(listen, mount, reader):
    mount(path("own/", MCPView.as_view(server=Server(bus="memory"))))
    assert listen(Agent(reader, url="/own/")).heard() == []


def test_listeners_are_capped_and_a_closed_one_frees_its_place(listen, site, agent):
    site(BUS="memory", MAX_WSGI_LISTENERS=100, MAX_LISTENERS=2)
    first, _ = listen(agent), listen(agent)
    wanted = {"notifications": {"toolsListChanged": True}}
    assert "no room" in agent.rpc("subscriptions/listen", wanted)["error"]["message"]
    first.response.close()
    # One that is closed before anything has been read from it, too.
    agent.post("subscriptions/listen", wanted).close()
    assert listen(agent).heard() == []


def test_one_user_cannot_take_every_place(listen, agent, neighbour):
    for _ in range(32):
        listen(agent)
    reply = agent.rpc("subscriptions/listen", {"notifications": {"toolsListChanged": True}})
    assert "32 listeners" in reply["error"]["message"]
    assert listen(Agent(neighbour)).heard() == []


def test_too_many_resources_are_refused(listen, agent):
    wanted = {"resourceSubscriptions": [f"book://{number}" for number in range(101)]}
    assert agent.rpc("subscriptions/listen", {"notifications": wanted})["error"]["code"] == -32602


def test_a_stranger_cannot_listen(listen):
    assert Agent().post("subscriptions/listen", {"notifications": {}}).status_code == 401


@pytest.mark.parametrize(
    "bus", ["memry", "amqp://u:hunter2@host", "no.such.Bus", "os.getcwd", True]
)
def test_a_bad_bus_is_a_configuration_error(site, bus):
    site(BUS=bus)
    with pytest.raises(ImproperlyConfigured, match="BUS") as caught:
        notify.tools_changed()
    assert "hunter2" not in str(caught.value)
