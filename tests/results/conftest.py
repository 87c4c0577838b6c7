import pytest
from django.urls import path
from rest_framework.response import Response
from rest_framework.views import APIView

from django_mcp import describe_route


@pytest.fixture
def serve(mount, db):
    """Serve a view class as the tool "it", with this cap."""

    def serve(view, cap=40_000, **marks):
        marked = describe_route(name="it", **marks)(type("It", (view,), {}))
        mount(path("it/", marked.as_view()), MAX_RESULT_BYTES=cap)

    return serve


@pytest.fixture
def answer(serve):
    """Serve a tool "it" that answers with some data, or with what a function of the request gives.

    Returns the list of the requests that reach the view.
    """

    def answer(data, cap=40_000, method="get", **marks):
        requests = []

        def handler(self, request):
            requests.append(request)
            return data(request) if callable(data) else Response(data)

        serve(type("Answer", (APIView,), {method: handler}), cap, **marks)
        return requests

    return answer
