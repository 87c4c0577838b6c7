"""The explorer in a real browser, worked as a person works it."""

import json
import time
from contextlib import contextmanager

from playwright.sync_api import expect

from testproject.library.management.commands.seed import PASSWORD
from tests.support.processes import PATIENCE

PATIENCE_MS = PATIENCE * 1000
expect.set_options(timeout=PATIENCE_MS)


class Explorer:
    def __init__(self, page, url):
        self.page = page
        self.url = url
        self.status = page.get_by_role("status")
        self.result = page.get_by_role("region", name="Result")
        self.dialog = page.get_by_role("dialog")
        self.request = page.locator(".http")
        self.messages = page.locator(".messages")
        self.rows = page.get_by_role("navigation").get_by_role("link")

    @classmethod
    @contextmanager
    def signed_in(cls, browser, base_url, username="librarian", password=PASSWORD):
        """Go in by the login page. A script error or a breach of the CSP fails the test."""
        faults = []

        def on_console(message):
            if "Content Security Policy" in message.text or "Trusted" in message.text:
                faults.append(message.text)

        with browser.new_context() as context:
            page = context.new_page()
            page.set_default_timeout(PATIENCE_MS)
            page.on("pageerror", faults.append)
            page.on("console", on_console)
            url = f"{base_url}/mcp/explorer/"
            page.goto(url)
            page.fill("[name=username]", username)
            page.fill("[name=password]", password)
            page.press("[name=password]", "Enter")
            expect(page.get_by_role("tab", name="Tools")).to_be_visible()
            yield cls(page, url)
        assert faults == []

    def open(self, name, kind="tools"):
        self.page.goto(f"{self.page.url.partition('#')[0]}#{kind}/{name}")
        expect(self.page.get_by_role("heading", level=1)).to_have_text(name)

    def field(self, name):
        return self.page.get_by_label(name, exact=True)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def tab(self, name):
        self.page.get_by_role("tab", name=name).click()

    def use_header(self, value):
        self.page.get_by_label("Call as").select_option("header")
        self.field("Authorization header").fill(value)

    def hold(self, pattern):
        """Keep the next such request from the server. Return a function that waits for it."""
        held = []
        self.page.route(pattern, lambda route: held.append(route), times=1)

        def wait():
            deadline = time.monotonic() + PATIENCE
            while not held and time.monotonic() < deadline:
                self.page.wait_for_timeout(20)
            return held[0]

        return wait

    def data(self):
        """Wait for the call to succeed, and return the JSON that the page shows."""
        expect(self.status).to_contain_text("OK")
        return json.loads(self.result.locator("pre").inner_text())

    def call(self, *, confirm=False):
        self.press("Call")
        if confirm:
            self.press("Confirm")
            expect(self.dialog).to_have_count(0)
        return self.data()
