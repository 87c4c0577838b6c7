import shutil

import pytest

from tests.explorer.browsing import Explorer

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture
def staff(client, librarian):
    """A test client with a staff member's session."""
    client.force_login(librarian)
    return client


# For one test at a time: while Playwright's event loop runs, Django opens no test transaction.
@pytest.fixture
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or pytest.fail("These tests need chromium on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="package")
def site(deploy):
    return deploy("tests.explorer.site.settings")


@pytest.fixture(scope="package")
def server(site):
    with site.serve() as server:
        yield server


@pytest.fixture
def explorer(browser, server):
    with Explorer.signed_in(browser, server.url) as explorer:
        yield explorer
