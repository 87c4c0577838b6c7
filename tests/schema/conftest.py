from contextlib import ExitStack

import pytest
from django.urls import path
from drf_spectacular.settings import patched_settings
from drf_spectacular.utils import extend_schema

from tests.support.views import handler, view


@pytest.fixture
def spectacular(settings):
    """Change SPECTACULAR_SETTINGS, which drf-spectacular reads only once."""
    with ExitStack() as stack:

        def change(**changes):
            settings.SPECTACULAR_SETTINGS = settings.SPECTACULAR_SETTINGS | changes
            stack.enter_context(patched_settings(changes))

        yield change


@pytest.fixture(params=["3.0.3", "3.0.3 split", "3.1.0", "3.1.0 split"])
def dialect(request, spectacular):
    """Run a test under each way in which a project may have its OpenAPI written."""
    version, _, split = request.param.partition(" ")
    spectacular(OAS_VERSION=version, COMPONENT_SPLIT_REQUEST=bool(split))


@pytest.fixture
def mount_body(mount):
    """Serve post_it, which echoes what it is sent, with this declared as its request."""

    def mount_body(request, method="post", **attributes):
        handlers = {method: extend_schema(request=request)(handler())}
        mount(path("it/", view(**handlers, **attributes)))

    return mount_body
