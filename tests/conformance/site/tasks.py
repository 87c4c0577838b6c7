import time

from rest_framework import serializers
from rest_framework.decorators import api_view

from django_mcp import ContentResponse, describe_route, get_context
from django_mcp.contrib.tasks import (
    TaskCancelled,
    TaskResponse,
    is_cancelled,
    require_task_support,
    task_error,
)
from testproject.library.tasks import task
from tests.conformance.site.asking import Name


class Computation(serializers.Serializer):
    seconds = serializers.FloatField()
    label = serializers.CharField(required=False)


class File(serializers.Serializer):
    filename = serializers.CharField()


@task(takes_context=True)
def sleep(context, seconds, value):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        if is_cancelled(context):
            raise TaskCancelled
        time.sleep(0.05)
    return value


@task
def refuse():
    return task_error("This job always fails.")


@task
def crash():
    raise RuntimeError("This job always crashes.")


@describe_route(name="greet", query=Name)
@api_view(["GET"])
def greet(request):
    """Greet someone, at once."""
    return ContentResponse(f"Hello, {request.query_params['name']}!")


@describe_route(name="slow_compute", body=Computation)
@api_view(["POST"])
def slow_compute(request):
    """Sleep in a task."""
    return TaskResponse(sleep.enqueue(request.data["seconds"], request.data.get("label")))


@describe_route(name="failing_job")
@api_view(["GET"])
def failing_job(request):
    """Start a task that reports an error."""
    require_task_support(request)
    return TaskResponse(refuse.enqueue())


@describe_route(name="protocol_error_job")
@api_view(["GET"])
def protocol_error_job(request):
    """Start a task that crashes."""
    return TaskResponse(crash.enqueue())


@describe_route(name="confirm_delete", body=File)
@api_view(["POST"])
def confirm_delete(request):
    """Start a task that asks nothing, as none can. It serves for the check of tasks/update."""
    return TaskResponse(sleep.enqueue(0, request.data["filename"]))


@describe_route(name="test_tool_with_task")
@api_view(["GET"])
def tool_with_task(request):
    """Ask for a name, and then greet it from a task."""
    require_task_support(request)
    name = get_context(request).elicit("What is your name?", Name, key="user_name")["name"]
    return TaskResponse(sleep.enqueue(0, f"Hello, {name}!"))
