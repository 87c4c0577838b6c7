import os
import subprocess
import sys
import threading
import time

from django.db import connection
from django.urls import get_urlconf, include, path
from django.utils import timezone, translation
from drf_spectacular.openapi import AutoSchema
from rest_framework.decorators import api_view, schema
from rest_framework.response import Response

from django_mcp import describe_route, get_context
from tests.support.processes import PATIENCE

print("printed by the URLconf", flush=True)

urlpatterns = [
    path("api/", include("testproject.library.urls")),
    path("", include("django_mcp.urls")),
]
meeting = threading.Barrier(4, timeout=PATIENCE)


class AnnouncedSchema(AutoSchema):
    def get_operation(self, *args, **kwargs):
        print("generating a schema")
        return super().get_operation(*args, **kwargs)


def tool(function):
    view = api_view(["GET"])(schema(AnnouncedSchema())(function))
    view = describe_route(name=function.__name__, progress=function.__name__ == "wait")(view)
    urlpatterns.append(path(f"{function.__name__}/", view))
    return view


@tool
def me(request):
    return Response(
        {
            "user": request.user.username,
            "url": request.build_absolute_uri(),
            "tenant": request.headers.get("X-Tenant"),
            "client": get_context(request).client.get("name"),
            "language": translation.get_language(),
            "zone": timezone.get_current_timezone_name(),
            "own_urls": not isinstance(get_urlconf(), str),
        }
    )


@tool
def chatter(request):
    print("printed by a view: é")
    os.write(1, b"written to the descriptor\n")
    subprocess.run([sys.executable, "-c", "print('printed by a child', open(0).read())"])
    return Response({"said": "é\n日本"})


@tool
def meet(request):
    """Answers only when four calls run at once."""
    return Response({"place": meeting.wait()})


@tool
def wait(request):
    context, deadline = get_context(request), time.monotonic() + PATIENCE
    context.progress(0)
    while not context.cancelled and time.monotonic() < deadline:
        time.sleep(0.01)
    print("cancelled" if context.cancelled else "timed out")
    return Response({})


@tool
def dawdle(request):
    time.sleep(0.2)
    return Response({"finished": True})


@tool
def leave(request):
    sys.exit(1)


@tool
def backend(request):
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_backend_pid()")
        return Response({"pid": cursor.fetchone()[0]})
