import pytest
from django.urls import path

from tests.dispatch.both_ways import dotted, view_of


@pytest.fixture
def serve(mount):
    """Serve a function of the request at /probe/, as the tools get_probe and post_probe."""

    def serve(answer, mcp=None, **view_options):
        mount(path("probe/", view_of(answer, **view_options)), EXPOSE="all", **mcp or {})

    return serve


@pytest.fixture
def add_middleware(settings):
    def add_middleware(*middleware):
        paths = [each if isinstance(each, str) else dotted(each) for each in middleware]
        settings.MIDDLEWARE = [*settings.MIDDLEWARE, *paths]

    return add_middleware
