import pytest
from django.urls import path
from rest_framework.routers import SimpleRouter
from rest_framework.test import APIClient

pytest.register_assert_rewrite("tests.arguments.twins")

from django_mcp import describe_route  # noqa: E402
from tests.oddities.models import Label, Paper  # noqa: E402
from tests.support.agent import token_header  # noqa: E402


@pytest.fixture
def http(reader):
    """The reader again, over plain HTTP."""
    return APIClient(headers=token_header(reader))


@pytest.fixture
def serve(mount):
    """Serve a view as the tool `it`."""

    def serve(view, route="it/", **marks):
        marked = describe_route(name="it", **marks)(type(view.__name__, (view,), {}))
        mount(path(route, marked.as_view()))

    return serve


@pytest.fixture
def register(mount):
    """Serve a viewset at /papers/, as the tools paper_list, paper_create and so on."""

    def register(viewset, **options):
        router = SimpleRouter()
        marked = describe_route(prefix="paper")(type(viewset.__name__, (viewset,), {}))
        router.register("papers", marked, "paper")
        mount(*router.urls, **options)

    return register


@pytest.fixture
def labels(db):
    return [Label.objects.create(name=name).pk for name in ("red", "green", "blue")]


@pytest.fixture
def paper(labels):
    paper = Paper.objects.create(code="a", title="Alpha", due="2030-01-02", pages=7)
    paper.labels.set(labels[:2])
    return paper
