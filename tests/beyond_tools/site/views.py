import sys
import threading
import time

from django.db import connection
from django.db.backends.signals import connection_created
from django.dispatch import receiver
from rest_framework import generics, serializers
from rest_framework.decorators import api_view, permission_classes
from rest_framework.permissions import IsAdminUser
from rest_framework.response import Response

from django_mcp import describe_prompt, describe_resource, describe_route, get_context, notify
from testproject.library.models import Author, Book, Loan
from testproject.library.serializers import BookSerializer, LoanSerializer
from tests.support.processes import PATIENCE

started, released = set(), set()
outcomes = {}
opened = []


@receiver(connection_created)
def remember(connection, **kwargs):
    # Held on to, so that only closing a connection ends it, and not the end of its thread.
    if not any(connection is known for known in opened):
        opened.append(connection)


class Name(serializers.Serializer):
    name = serializers.CharField(max_length=30)


class Announcement(serializers.Serializer):
    uri = serializers.CharField(required=False)


@describe_resource("book://{id}{?format}", name="book")
class BookView(generics.RetrieveAPIView):
    queryset = Book.objects.all()
    serializer_class = BookSerializer


@describe_resource("loan://{id}", name="loan")
class LoanView(generics.RetrieveAPIView):
    serializer_class = LoanSerializer

    def get_queryset(self):
        return Loan.objects.filter(borrower=self.request.user.pk)


@describe_resource("library://ledger")
@api_view(["GET"])
@permission_classes([IsAdminUser])
def ledger(request):
    return Response({"fines": 0})


@describe_prompt("welcome")
@api_view(["GET"])
def welcome(request):
    return Response("Welcome the reader.")


@describe_route(name="announce", body=Announcement)
@api_view(["POST"])
def announce(request):
    """Say that a resource has changed or, with none, the list of tools."""
    uri = request.data.get("uri")
    notify.resource_updated(uri) if uri else notify.tools_changed()
    return Response(status=204)


@describe_route(name="steps", progress=True)
@api_view(["GET"])
def steps(request, job):
    """Report one step, and the second only when released."""
    context, deadline = get_context(request), time.monotonic() + PATIENCE
    books = Book.objects.count()
    started.add(job)
    if not context.meta.get("quietly"):
        context.progress(1, 2, "Started")
    while not (job in released or context.cancelled or time.monotonic() > deadline):
        time.sleep(0.01)
    outcomes[job] = "cancelled" if context.cancelled else "finished"
    context.progress(2, 2)
    return Response({"books": books})


@describe_route(name="release")
@api_view(["GET"])
def release(request, job):
    released.add(job)
    return Response(status=204)


@describe_route(name="leave", progress=True)
@api_view(["GET"])
def leave(request):
    get_context(request).progress(1)
    sys.exit()


@describe_route(name="vitals")
@api_view(["GET"])
def vitals(request):
    others = [db for db in opened if db.connection not in (None, connection.connection)]
    threads = [thread.name for thread in threading.enumerate()]
    return Response(
        {
            "started": list(started),
            "outcomes": outcomes.copy(),
            "threads": threads,
            "connections": len(others),
        }
    )


@describe_route(name="add_author", title="Add an author", confirm=True, body=Name)
@api_view(["POST"])
def add_author(request):
    return Response({"added": Author.objects.create(name=request.data["name"]).name}, status=201)


@describe_route(name="introduce")
@api_view(["GET"])
def introduce(request):
    return Response({"hello": get_context(request).elicit("Who are you?", Name)["name"]})


@describe_route(name="pay")
@api_view(["GET"])
def pay(request):
    page = {"mode": "url", "message": "Pay the fine.", "url": "https://example.com/pay"}
    requests = {
        "paid": {"method": "elicitation/create", "params": page},
        "roots": {"method": "roots/list"},
    }
    return Response(get_context(request).ask(requests))
