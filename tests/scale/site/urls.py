"""What a view waits for or records is in Redis, where the tests can reach it."""

import os
import time

from django.conf import settings
from django.db import transaction
from django.urls import include, path
from redis import Redis
from rest_framework.decorators import api_view, throttle_classes
from rest_framework.response import Response
from rest_framework.throttling import SimpleRateThrottle

from django_mcp import describe_route, get_context, notify
from django_mcp.bus import redis as bus
from testproject.library.models import Author
from tests.beyond_tools.site import views
from tests.support.processes import PATIENCE

redis = Redis.from_url(settings.REDIS_URL)
# On a busy machine the bus would give up on Redis, and later say that anything may have changed.
bus.TIMEOUT_SECONDS = PATIENCE


def hold(request, job):
    context, deadline = get_context(request), time.monotonic() + PATIENCE
    redis.rpush(f"held:{job}", os.environ["TEST_SERVER"])
    while not (redis.exists(f"release:{job}") or context.cancelled or time.monotonic() > deadline):
        time.sleep(0.02)
    redis.set(f"outcome:{job}", "cancelled" if context.cancelled else "finished")


@describe_route(name="steps", progress=True)
@api_view(["GET"])
def steps(request, job):
    get_context(request).progress(1, 2)
    hold(request, job)
    get_context(request).progress(2, 2)
    return Response({"job": job})


@transaction.non_atomic_requests
@describe_route(name="write_and_wait", body=views.Name)
@api_view(["POST"])
def write_and_wait(request):
    """Commit, and answer only when released."""
    author = Author.objects.create(name=request.data["name"])
    hold(request, author.name)
    return Response({"id": author.pk}, status=201)


@describe_route(name="retitle", body=views.Name)
@api_view(["POST"])
def retitle(request, pk):
    notify.resource_updated(f"book://{pk}")
    # Long enough for a listener to read the old title, were it told before the commit.
    time.sleep(0.2)
    views.Book.objects.filter(pk=pk).update(title=request.data["name"])
    return Response(status=204)


class ByAddress(SimpleRateThrottle):
    rate = "4/hour"

    def get_cache_key(self, request, view):
        return f"address:{self.get_ident(request)}"


@describe_route(name="rationed")
@api_view(["GET"])
@throttle_classes([ByAddress])
def rationed(request):
    return Response({"url": request.build_absolute_uri()})


urlpatterns = [
    path("steps/<slug:job>/", steps),
    path("write-and-wait/", write_and_wait),
    path("books/<int:pk>/", views.BookView.as_view()),
    path("books/<int:pk>/retitle/", retitle),
    path("authors/", views.add_author),
    path("rationed/", rationed),
    path("", include("testproject.urls")),
]
