"""Calls that become tasks."""

import pytest
from playwright.sync_api import expect

from tests.explorer.browsing import Explorer
from tests.tasks.workers import task_worker

pytestmark = pytest.mark.browser


def test_a_task_can_be_cancelled_or_followed_to_its_result(browser, deploy, tmp_path):
    site = deploy("tests.tasks.settings", TASK_GATE=str(tmp_path))
    with site.serve() as server, Explorer.signed_in(browser, server.url) as explorer:

        def start():
            explorer.press("Call")
            explorer.press("Confirm")
            expect(explorer.result).to_contain_text("Waiting to start.")

        explorer.open("start")
        start()
        explorer.press("Cancel the task")
        expect(explorer.result).to_contain_text("The task was cancelled.")
        start()
        # It is followed while another page is open, too.
        explorer.page.get_by_role("banner").get_by_role("link").click()
        expect(explorer.page.get_by_role("heading", name="Keys")).to_be_visible()
        explorer.hold("**/ticket/*")().continue_()
        explorer.open("start")
        with task_worker(site):
            assert explorer.data() == {"found": True}
        expect(explorer.request).to_contain_text("POST /start/")
