import pytest


@pytest.fixture
def site(settings):
    """Serve the views in site/, with these options."""

    def site(**options):
        settings.ROOT_URLCONF = "tests.beyond_tools.site.urls"
        settings.DJANGO_MCP = options

    return site
