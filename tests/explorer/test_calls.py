"""Calls from the page, through the real endpoint."""

import pytest
from playwright.sync_api import expect

from tests.explorer.browsing import Explorer
from tests.explorer.site.views import MARKUP

pytestmark = pytest.mark.browser


def test_a_result_stands_beside_its_messages_and_its_request(explorer):
    explorer.open("book_list")
    explorer.field("search").fill("last man")
    assert [book["title"] for book in explorer.call()["results"]] == ["The Last Man"]
    expect(explorer.request).to_contain_text("GET /api/books/?search=last+man")
    for cookie in explorer.page.context.cookies():
        assert cookie["value"] not in explorer.page.content()
    explorer.tab("JSON-RPC")
    expect(explorer.messages.locator("summary")).to_have_text(
        ["sent tools/call", "received result"]
    )


def test_a_pasted_header_goes_without_cookies_and_is_not_kept(explorer, site, server):
    page, header = explorer.page, site.headers("reader")["Authorization"]
    explorer.open("whoami")
    explorer.use_header(f"Authorization: {header} ")
    with page.expect_request(server.mcp_url) as sent:
        assert explorer.call() == {"user": "reader"}
    assert "cookie" not in sent.value.all_headers()
    expect(explorer.request).to_contain_text("POST /whoami/")
    kept = page.content() + page.url + str(page.context.storage_state())
    assert site.tokens["reader"] not in kept
    assert page.evaluate("sessionStorage.length") == 0
    page.reload()
    expect(explorer.field("Authorization header")).to_have_value("")


def test_a_bad_header_does_not_fall_back_to_the_login(explorer):
    explorer.open("whoami")
    explorer.use_header("no-scheme")
    explorer.press("Call")
    expect(explorer.status).to_contain_text("401")
    expect(explorer.result).to_contain_text("with its scheme")


def test_it_says_so_where_a_view_or_an_endpoint_takes_no_login(explorer, site):
    explorer.open("for_tokens")
    explorer.press("Call")
    expect(explorer.result).to_contain_text("This view does not take your login")
    explorer.field("Endpoint").select_option("/tokens/mcp/")
    expect(explorer.page.get_by_role("alert")).to_contain_text("no SessionAuthentication")
    explorer.open("whoami")
    explorer.field("Authorization header").fill(site.headers("reader")["Authorization"])
    assert explorer.call() == {"user": "reader"}


def test_it_says_so_when_the_session_has_ended(explorer):
    explorer.open("whoami")
    explorer.page.context.clear_cookies()
    explorer.press("Call")
    expect(explorer.result).to_contain_text("Your session has ended")


def test_a_write_waits_for_confirmation(explorer):
    explorer.open("author_create")
    explorer.field("name").fill("Anne Brontë")
    explorer.field("name").press("Enter")
    expect(explorer.dialog).to_contain_text("Anne Brontë")
    # The key that opened the dialog cannot also confirm it.
    explorer.page.keyboard.press("Enter")
    expect(explorer.dialog).to_have_count(0)
    explorer.open("author_list")
    explorer.field("search").fill("Anne")
    assert explorer.call()["count"] == 0
    explorer.open("author_create")
    assert explorer.call(confirm=True)["name"] == "Anne Brontë"


def test_a_tool_that_asks_first_runs_only_once_agreed_to(explorer):
    explorer.open("launch")
    explorer.press("Call")
    expect(explorer.dialog).to_contain_text("Allow this call?")
    explorer.press("Decline")
    expect(explorer.result).to_contain_text("did not agree")
    expect(explorer.request).to_have_text("No view answered.")
    explorer.press("Call")
    explorer.dialog.get_by_role("checkbox").check()
    explorer.press("Accept")
    assert explorer.data() == {"launched": True}


def test_a_views_question_is_a_form(explorer):
    explorer.open("interview")
    explorer.press("Call")
    expect(explorer.dialog.locator(".question")).to_have_text(MARKUP)
    explorer.field("name").fill("Ada")
    explorer.press("Accept")
    assert explorer.data() == {"name": "Ada", "seats": 2}


def test_progress_shows_while_the_call_runs(explorer):
    explorer.open("count")
    assert explorer.call() == {"counted": 2}
    expect(explorer.request).to_contain_text("GET /count/")
    explorer.field("wait").select_option("true")
    explorer.press("Call")
    expect(explorer.result).to_have_text("1 of 2 Half way")
    explorer.press("Stop")
    expect(explorer.status).to_have_text("Stopped")


def test_the_next_page_is_one_press_away(explorer):
    explorer.open("book_list")
    first = explorer.call()
    explorer.press("Next page")
    expect(explorer.request).to_contain_text("page=2")
    assert len(first["results"]) + len(explorer.data()["results"]) == first["count"]
    expect(explorer.page.get_by_role("button", name="Next page")).to_have_count(0)


def test_an_image_is_shown_and_can_be_saved(explorer):
    explorer.open("picture")
    explorer.press("Call")
    pixel = "canvas => [...canvas.getContext('2d').getImageData(39, 29, 1, 1).data]"
    assert explorer.result.get_by_role("img").evaluate(pixel) == [200, 30, 60, 255]
    with explorer.page.expect_download() as download:
        explorer.press("Download")
    assert download.value.path().read_bytes().startswith(b"\x89PNG")


def test_a_resource_template_is_filled_in_and_read(explorer):
    explorer.tab("Resources")
    explorer.rows.click()
    explorer.field("name").fill("thé & co?")
    explorer.field("lang").fill("fr")
    explorer.press("Read")
    assert explorer.data() == {"name": "thé & co?", "lang": "fr"}


def test_a_prompt_completes_its_arguments(explorer):
    explorer.open("greet", "prompts")
    explorer.field("tone").fill("w")
    expect(explorer.page.locator("datalist option")).to_have_count(1)
    explorer.field("tone").fill(explorer.page.locator("datalist option").get_attribute("value"))
    explorer.press("Get")
    expect(explorer.result).to_contain_text("Say hello in a warm way.")


def test_a_slow_completion_does_not_replace_a_later_one(explorer, server):
    explorer.open("greet", "prompts")
    asking = explorer.hold(server.mcp_url)
    explorer.field("tone").focus()
    slow, options = asking(), explorer.page.locator("datalist option")
    explorer.field("tone").fill("w")
    expect(options).to_have_count(1)
    with explorer.page.expect_request_finished(lambda request: request is slow.request):
        slow.continue_()
    explorer.press("Get")
    expect(explorer.status).to_contain_text("Error")
    assert options.count() == 1


def test_markup_from_the_api_stays_text(explorer):
    explorer.open("hostile")
    for selector in (".title", ".description", ".field-help"):
        expect(explorer.page.locator(selector)).to_have_text(MARKUP)
    explorer.field("pick").select_option(index=1)
    explorer.tab("Definition")
    assert explorer.call(confirm=True) == {MARKUP: MARKUP}
    expect(explorer.page.locator("main :is(img, script, #injected)")).to_have_count(0)


def test_under_a_script_prefix_with_csrf_in_the_session_and_no_static_files(browser, deploy):
    site = deploy("tests.explorer.site.settings", UNUSUAL_PROJECT="1", SCRIPT_NAME="/shop")
    with site.serve() as server, Explorer.signed_in(browser, f"{server.url}/shop") as explorer:
        explorer.open("whoami")
        assert explorer.call() == {"user": "librarian"}
        expect(explorer.request).to_contain_text("POST /shop/whoami/")
