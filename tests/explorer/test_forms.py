"""What is typed into a form is what the view receives."""

import io

import pytest
from PIL import Image
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

LONG = 123456789012345678901234567890


@pytest.fixture
def order(explorer):
    explorer.open("order")
    return explorer


def test_only_touched_fields_are_sent_and_long_digits_survive(order):
    expect(order.page.locator(".field:has(abbr)")).to_have_attribute("data-name", "reference")
    order.field("reference").fill(str(LONG))
    assert order.call(confirm=True) == {"reference": LONG}
    expect(order.request).to_contain_text(str(LONG))


def test_every_kind_of_field(order):
    order.field("reference").fill(" 007 ")
    order.field("weight").fill("-.5")
    order.field("note").fill("Ring twice\nZoë")
    order.field("size").select_option("large")
    order.field("gift").select_option("false")
    order.press("Send null as due")
    for index, tag in enumerate(["a", "b", "c"]):
        order.press("Add to tags")
        order.field(f"tags[{index}]").fill(tag)
    order.press("Remove tags[1]")
    order.press("Fill in address")
    order.field("address.city").fill("Bath")
    order.press("Add to stops")
    order.field("stops[0].floor").fill("3")
    order.field("extra").fill('{"deep": [1, null]}')
    assert order.call(confirm=True) == {
        "reference": 7,
        "weight": -0.5,
        "note": "Ring twice\nZoë",
        "size": "large",
        "gift": False,
        "due": None,
        "tags": ["a", "c"],
        "address": {"city": "Bath"},
        "stops": [{"floor": 3}],
        "extra": {"deep": [1, None]},
    }


def test_a_field_can_be_sent_empty_or_taken_back(order):
    for name in ("note", "due"):
        order.field(name).fill("x")
    order.field("note").fill("")
    order.press("Do not send due")
    assert order.call(confirm=True) == {"note": ""}


def test_the_form_and_the_json_lose_nothing_to_each_other(order):
    order.field("reference").fill("1")
    order.page.get_by_role("tab", name="JSON", exact=True).click()
    raw = order.field("Arguments as JSON")
    expect(raw).to_have_value('{\n  "reference": 1\n}')
    raw.fill(f'{{"reference": {LONG}, "size": "huge", "note": null, "tags": [], "stray": [1]}}')
    order.tab("Form")
    expect(order.field("reference")).to_have_value(str(LONG))
    order.press("Do not send stray")
    expected = {"reference": LONG, "size": "huge", "note": None, "tags": []}
    assert order.call(confirm=True) == expected


def test_what_cannot_be_read_is_named_and_not_sent(order):
    order.field("weight").fill("heavy")
    order.press("Call")
    expect(order.page.get_by_role("alert")).to_have_text("weight is not a number.")
    expect(order.field("weight")).to_be_focused()
    order.field("weight").fill("")
    order.page.get_by_role("tab", name="JSON", exact=True).click()
    order.field("Arguments as JSON").fill("[1]")
    order.press("Call")
    expect(order.page.get_by_role("alert")).to_contain_text("must be an object")
    expect(order.result).to_have_text("Nothing has been sent yet.")


def test_a_union_and_an_argument_that_a_header_repeats(explorer):
    explorer.open("whoami")
    explorer.field("Type of size").select_option("string")
    explorer.field("size").fill("12")
    explorer.field("region").fill("Zürich")
    assert explorer.call() == {"user": "librarian", "size": "12", "region": "Zürich"}


def test_a_file_is_uploaded(explorer):
    file = io.BytesIO()
    Image.new("RGB", (4, 4)).save(file, "PNG")
    explorer.open("book_upload_cover")
    explorer.field("id").fill("1")
    upload = {"name": "front.png", "mimeType": "image/png", "buffer": file.getvalue()}
    explorer.field("cover").set_input_files(upload)
    expect(explorer.page.locator(".file")).to_have_text(f"{len(file.getvalue())} B")
    assert "front" in explorer.call(confirm=True)["cover"]
    expect(explorer.request).to_contain_text("multipart/form-data")
