"""A view has the transactions that it has over HTTP, and no others."""

import json

import pytest
from django.core.signals import got_request_exception, request_finished, request_started
from django.db import connections, transaction
from django.urls import path
from rest_framework.exceptions import ValidationError

from django_mcp import Caller, Server
from testproject.library.models import Author, Book
from tests.dispatch.both_ways import Visitor, view_of

ALIASES = ["default", "other"]
pytestmark = pytest.mark.django_db(transaction=True, databases=ALIASES)


@pytest.fixture(autouse=True)
def _atomic_requests(monkeypatch):
    for alias in ALIASES:
        monkeypatch.setitem(connections[alias].settings_dict, "ATOMIC_REQUESTS", True)


@pytest.fixture
def count_signal():
    receivers = []

    def count_signal(signal):
        sent = []
        receivers.append(lambda **kwargs: sent.append(kwargs))
        signal.connect(receivers[-1])
        return sent

    yield count_signal
    # Signals hold their receivers weakly.
    receivers.clear()


def write(request):
    for alias in ALIASES:
        Author.objects.using(alias).create(name="Bram Stoker")
    return {}


def authors():
    return [Author.objects.using(alias).count() for alias in ALIASES]


def test_a_write_is_committed_on_every_database(serve, reader):
    serve(write)
    assert Visitor(reader).same("POST", "/probe/").status == 200
    connections.close_all()
    assert authors() == [2, 2]


@pytest.mark.parametrize("debug", [False, True])
@pytest.mark.parametrize(
    ("error", "status"), [(RuntimeError("the vault code"), 500), (ValidationError("No."), 400)]
)
def test_a_view_that_raises_keeps_no_row(serve, settings, reader, debug, error, status):
    def fail(request):
        write(request)
        raise error

    serve(fail)
    settings.DEBUG = debug
    visitor = Visitor(reader)
    assert visitor.same("POST", "/probe/").status == status
    assert authors() == [0, 0]
    reply = json.dumps(visitor.agent.call("post_probe"))
    assert not any(secret in reply for secret in ("vault", "Traceback", "RuntimeError"))


def test_a_non_atomic_view_keeps_what_it_wrote(mount, reader):
    def fail(request):
        write(request)
        raise ValidationError("No.")

    mount(path("probe/", transaction.non_atomic_requests(view_of(fail))), EXPOSE="all")
    assert Visitor(reader).same("POST", "/probe/").status == 400
    assert authors() == [2, 0]


@pytest.mark.parametrize("alias", ALIASES)
def test_a_commit_hook_fires_once_and_before_the_answer_is_read(serve, reader, alias):
    def hook(request):
        fired = []
        transaction.on_commit(lambda: fired.append(alias), using=alias)
        assert not fired
        return {"fired": fired}

    serve(hook)
    assert Visitor(reader).same("POST", "/probe/").data == {"fired": [alias]}


def test_a_constraint_that_fails_at_commit_is_the_calls_failure(serve, reader):
    serve(lambda request: {"id": Book.objects.create(title="T", year=1, author_id=10**6).pk})
    assert Visitor(reader).same("POST", "/probe/").status == 500
    assert not Book.objects.exists()


def test_a_call_inside_a_transaction_leaves_it_open(serve, reader):
    serve(write)
    with transaction.atomic():
        Server().call_tool("post_probe", caller=Caller.local(user=reader))
        Author.objects.create(name="Sheridan Le Fanu")
    assert authors() == [2, 1]


def test_the_request_signals_are_sent_once(serve, reader, count_signal):
    serve(write)
    started, finished = count_signal(request_started), count_signal(request_finished)
    Visitor(reader).tool("post_probe")
    assert (len(started), len(finished)) == (1, 1)


def test_an_exception_is_reported_once_with_the_inner_request(serve, reader, count_signal):
    serve(lambda request: 1 / 0)
    reports = count_signal(got_request_exception)
    assert Visitor(reader).tool("post_probe").status == 500
    assert [report["request"].path for report in reports] == ["/probe/"]
