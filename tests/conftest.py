import sys
import uuid
from types import ModuleType

import pytest
from django.conf import settings as django_settings
from django.core.cache import cache
from django.test import override_settings
from django.urls import include, path

pytest.register_assert_rewrite("tests.support")

from testproject.library.management.commands.seed import (  # noqa: E402
    create_account,
    create_catalogue,
)
from tests.support.agent import Agent  # noqa: E402
from tests.support.deployment import Deployment  # noqa: E402


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Under ATOMIC_REQUESTS every view opens a transaction, even one that makes no query."""
    if django_settings.DATABASES["default"]["ATOMIC_REQUESTS"]:
        for item in items:
            if not item.get_closest_marker("django_db"):
                item.add_marker(pytest.mark.django_db)


@pytest.fixture(scope="session")
def django_db_modify_db_settings(django_db_modify_db_settings_parallel_suffix, tmp_path_factory):
    """Keep SQLite in files, so that other threads and live servers get real connections."""
    folder = tmp_path_factory.mktemp("databases")
    for alias, database in django_settings.DATABASES.items():
        if database["ENGINE"].endswith("sqlite3"):
            database.setdefault("TEST", {})["NAME"] = str(folder / f"{alias}.sqlite3")


@pytest.fixture(scope="session", autouse=True)
def _temporary_media_root(tmp_path_factory):
    with override_settings(MEDIA_ROOT=tmp_path_factory.mktemp("media")):
        yield


@pytest.fixture(autouse=True)
def _empty_cache():
    """Throttles count in the cache."""
    cache.clear()


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture
def reader(db):
    """An ordinary user. Every user fixture has a token at `.auth_token`."""
    return create_account("reader")


@pytest.fixture
def neighbour(db):
    """Another ordinary user."""
    return create_account("neighbour")


@pytest.fixture
def librarian(db):
    """A staff user who can change the catalogue."""
    return create_account("librarian", librarian=True)


@pytest.fixture
def books(db):
    """The seed command's books, by title."""
    return create_catalogue()


@pytest.fixture
def book(books):
    return books["Frankenstein"]


@pytest.fixture
def agent(reader):
    """An agent that acts for the reader, in the newest revision."""
    return Agent(reader)


@pytest.fixture
def mount(settings, monkeypatch):
    """Serve these URL patterns and the endpoint in place of the test project's URLs.

    mount(path("ping/", ping), *router.urls, EXPOSE="all")
    """

    def mount(*patterns, **options):
        urlconf = ModuleType(f"urls_{uuid.uuid4().hex}")
        urlconf.urlpatterns = [*patterns, path("", include("django_mcp.urls"))]
        monkeypatch.setitem(sys.modules, urlconf.__name__, urlconf)
        settings.DJANGO_MCP = options
        settings.ROOT_URLCONF = urlconf.__name__

    return mount


@pytest.fixture(scope="session")
def deploy(tmp_path_factory):
    """Make a deployment with a freshly seeded database, for use in other processes.

    `settings` names a module that extends tests.settings; keywords are environment variables.
    """
    seeded = Deployment.create(tmp_path_factory.mktemp("seeded"))

    def deploy(settings="tests.settings", **env):
        return seeded.copy(tmp_path_factory.mktemp("deployment"), settings, env)

    return deploy


@pytest.fixture
def deployment(deploy):
    return deploy()
