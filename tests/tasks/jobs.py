"""Tasks, and views that start them."""

import time
from pathlib import Path

from django.urls import include, path
from rest_framework.decorators import api_view, authentication_classes, permission_classes
from rest_framework.permissions import IsAuthenticated

from django_mcp import describe_route
from django_mcp.contrib.tasks import (
    TaskCancelled,
    TaskResponse,
    is_cancelled,
    report_status,
    task_error,
)
from testproject.library.tasks import task
from tests.support.processes import PATIENCE

TASK_URLS = path("tasks/", include("django_mcp.contrib.tasks.urls"))

#: What `give` has been run with.
given = []
#: Called by `perform`, so that a test can act while a task runs.
steps = []


@task
def give(value):
    given.append(value)
    return value


@task
def crash():
    raise RuntimeError("the password is hunter2")


@task
def refuse(detail):
    return task_error(detail, status=409)


@task(takes_context=True)
def perform(context):
    return [step(context) for step in steps]


@task(takes_context=True)
def wait_for_file(context, name):
    report_status(context, "Waiting for the file.")
    deadline = time.monotonic() + PATIENCE
    while not Path(name).exists() and time.monotonic() < deadline:
        if is_cancelled(context):
            raise TaskCancelled
        time.sleep(0.05)
    return {"found": Path(name).exists()}


def starter(respond, *, authenticators=None, permission=IsAuthenticated, **marks):
    """Make the URL of the tool `start`, whose view answers with `respond(request)`."""

    def start(request):
        answer = respond(request)
        return answer if isinstance(answer, TaskResponse) else TaskResponse(answer)

    if authenticators is not None:
        start = authentication_classes(authenticators)(start)
    view = api_view(["POST"])(permission_classes([permission])(start))
    return path("start/", describe_route(name="start", **marks)(view))
