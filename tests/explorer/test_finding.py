"""Finding one's way around the page."""

import re
import sys
from itertools import takewhile
from subprocess import PIPE

import pytest
from playwright.sync_api import expect

from tests.explorer.browsing import Explorer
from tests.support.processes import running

pytestmark = pytest.mark.browser


def test_a_tool_is_found_opened_and_called_by_keyboard_alone(explorer):
    keyboard = explorer.page.keyboard
    keyboard.press("/")
    keyboard.type("book retrieve")
    keyboard.press("ArrowDown")
    keyboard.press("Enter")
    expect(explorer.page.get_by_role("heading", name="book_retrieve")).to_be_focused()
    keyboard.press("Tab")
    keyboard.press("Tab")
    keyboard.type("4")
    keyboard.press("Control+Enter")
    assert explorer.data()["title"] == "Frankenstein"


def test_the_search_reads_descriptions_and_paths(explorer):
    explorer.field("Search").fill("three weeks")
    expect(explorer.rows).to_have_text(["POST book_borrow"])
    explorer.field("Search").fill("delete /api/reviews")
    expect(explorer.rows).to_have_text(["DELETE review_destroy"])


def test_a_tool_shows_its_hints_size_and_schema(explorer):
    explorer.open("book_destroy")
    facts = ["destructive", "idempotent", re.compile(r"\d+ B"), "BookViewSet.destroy"]
    expect(explorer.page.locator(".facts li")).to_have_text(facts)
    explorer.tab("Definition")
    expect(explorer.page.locator(".definition")).to_contain_text('"inputSchema"')


def test_a_long_list_is_drawn_as_it_is_scrolled(explorer):
    explorer.field("Endpoint").select_option("/large/mcp/")
    explorer.page.get_by_role("button", name="/many/*/hidden/").click()
    expect(explorer.page.get_by_role("tab", selected=True)).to_have_text("Unexposed 400")
    drawn = explorer.rows.count()
    assert drawn < 100
    explorer.rows.last.scroll_into_view_if_needed()
    explorer.rows.nth(drawn).click()
    expect(explorer.page.get_by_role("heading", level=1)).to_have_text(f"GET /many/{drawn}/hidden/")
    expect(explorer.page.get_by_role("main")).to_contain_text("EXCLUDE")


def test_descriptions_that_arrive_late_leave_another_list_where_it_is(explorer):
    descriptions = explorer.hold(re.compile(r"descriptions/\?endpoint=2"))
    explorer.page.goto(f"{explorer.url}?endpoint=2")
    explorer.tab("Unexposed")
    explorer.field("Search").fill("hidden")
    drawn = explorer.rows.count()
    explorer.rows.last.scroll_into_view_if_needed()
    expect(explorer.rows.nth(drawn)).to_be_attached()
    descriptions().continue_()
    expect(explorer.page.get_by_role("tab", name="Tools")).to_have_text("Tools 400")
    assert explorer.rows.count() > drawn


def test_an_address_that_names_nothing_says_so(explorer):
    explorer.page.goto(f"{explorer.url}#tools/gone")
    expect(explorer.page.get_by_role("alert")).to_contain_text("nothing by that name")


def test_it_follows_the_systems_colour_scheme(explorer):
    body = explorer.page.locator("body")
    expect(body).to_have_css("background-color", "rgb(255, 255, 255)")
    explorer.page.emulate_media(color_scheme="dark")
    expect(body).to_have_css("background-color", "rgb(19, 21, 23)")


def test_the_demos_address_and_login_work_as_printed(browser, site, tmp_path):
    env = site.env | {
        "DJANGO_SETTINGS_MODULE": "testproject.settings",
        "LIBRARY_DATABASE": str(tmp_path / "db.sqlite3"),
    }
    command = [sys.executable, "-m", "testproject.demo", "--port", "0", "--serve"]
    with running(command, env=env, stdout=PIPE, text=True) as demo:
        printed = "".join(takewhile(lambda line: "until Ctrl-C" not in line, demo.stdout))
        login = re.search(r"(\S+)/mcp/explorer/\s+(\S+) / (\S+)", printed).groups()
        with Explorer.signed_in(browser, *login) as explorer:
            explorer.open("get_api_stats")
            assert explorer.call()["books"] == 15
