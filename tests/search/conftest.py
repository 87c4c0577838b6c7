import pytest

from tests.search.shop import shop_urls


@pytest.fixture
def shop(mount):
    mount(shop_urls(), EXPOSE="all")


@pytest.fixture
def library(settings):
    """The test project, behind the search catalog."""
    settings.DJANGO_MCP = {"CATALOG": "search"}
