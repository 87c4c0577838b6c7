"""`MAX_RESULT_BYTES`."""

import json

import pytest
from django.http import HttpResponse, HttpResponseRedirect
from rest_framework.response import Response

from django_mcp import ContentResponse, blocks
from django_mcp.tools.results.shaping import bounded_result
from tests.results.listings import numbered
from tests.results.reading import follow, ids_from, read_whole, size_of
from tests.support.agent import data_of, error_of

LONG = 'A "long" text, 日本語.\n' * 5000


def test_a_bare_array_is_cut_between_rows_and_fills_the_cap(answer, agent):
    rows = numbered(1000, 80)
    answer(rows)

    result = agent.call("it")

    data = data_of(result)
    count = len(data["result"])
    assert 39_800 < size_of(result) <= 40_000
    assert data["result"] == rows[:count]
    assert data["_mcp"] == {
        "next": {"_offset": count},
        "note": f"Holds rows 1-{count} of 1000. Go on with _mcp.next.",
    }
    assert result["structuredContent"] == data


def test_an_answer_of_exactly_the_cap_is_untouched(answer, agent):
    answer(["x" * 496], 500)

    assert data_of(agent.call("it")) == ["x" * 496]


def test_an_offset_past_the_end_says_so(answer, agent):
    answer(numbered(3))

    data = data_of(agent.call("it", {"_offset": 9}))

    assert data == {"result": [], "_mcp": {"note": "The offset is past all 3 rows."}}


def test_a_row_over_the_cap_loses_only_its_long_value(answer, agent):
    answer({"count": 2, "results": [{"id": 1, "text": LONG}, {"id": 2, "text": "short"}]})

    data = data_of(agent.call("it"))

    assert data["results"] == [{"id": 1}, {"id": 2, "text": "short"}]
    assert list(data["_mcp"]["omitted"]) == ["#/results/0/text"]
    assert read_whole(agent, data["_mcp"]["read"], 40_000) == LONG


@pytest.mark.parametrize("value", [LONG, numbered(900, 80), {"lang": "en", "body": LONG}])
def test_a_member_of_an_object_is_left_out_and_never_shortened(answer, agent, value):
    answer({"name": "report", "items": value, "done": True})

    data = data_of(agent.call("it"))

    report = data.pop("_mcp")
    assert data == {"name": "report", "done": True}
    assert "next" not in report
    assert read_whole(agent, report["read"], 40_000) == value


def test_an_object_of_many_small_members_comes_in_runs(answer, agent):
    wide = {f"key{number}": number for number in range(300)}
    answer(wide, 500)

    members = [item for _, data in follow(agent, cap=500) for item in data.items()]

    assert [item for item in members if item[0] != "_mcp"] == list(wide.items())


def test_a_large_envelope_does_not_crowd_out_the_rows(answer, agent):
    answer({"count": 30, "facets": ["f" * 50] * 50, "results": numbered(30, 50)}, 1000)

    data = data_of(agent.call("it"))

    assert list(data) == ["count", "results", "_mcp"]
    assert list(data["_mcp"]["omitted"]) == ["#/facets"]
    assert ids_from(agent, cap=1000) == list(range(30))


def test_a_member_of_the_view_called_mcp_survives(answer, agent):
    answer({"_mcp": "theirs", "text": "short"})
    assert data_of(agent.call("it"))["_mcp"] == "theirs"

    answer({"_mcp": "theirs", "text": LONG})
    assert data_of(agent.call("it"))["_mcp"]["own"] == "theirs"


@pytest.mark.parametrize("cap", [500, 40_000])
def test_a_long_text_is_read_in_parts(answer, agent, cap):
    text = LONG[: cap * 2]
    answer(lambda request: HttpResponse(text, content_type="text/plain; charset=utf-8"), cap)

    assert read_whole(agent, {}, cap) == text


def test_text_has_no_fields(answer, agent):
    answer(lambda request: HttpResponse("id\n1\n", content_type="text/csv"))

    assert "has no fields" in error_of(agent.call("it", {"_fields": ["id"]}))["error"]


def test_content_blocks_share_the_cap(answer, agent):
    picture = blocks.image(bytes(5000), "image/png")
    answer(lambda request: ContentResponse("a" * 500, picture, "b" * 2000, "c" * 500), 1000)

    first = agent.call("it")
    report = json.loads(first["content"][-1]["text"])["_mcp"]
    second = agent.call("it", report["next"])

    assert size_of(first) <= 1000
    assert first["content"][:-1] == [blocks.text("a" * 500), picture]
    assert read_whole(agent, report["read"], 1000) == "b" * 2000
    assert second["content"][:-1] == [blocks.text("c" * 500)]


@pytest.mark.parametrize("marks", [{"method": "post"}, {"read_only": False}])
@pytest.mark.parametrize("value", [numbered(900, 80), {"id": 1, "text": LONG}])
def test_the_long_answer_of_a_write_offers_no_second_call(answer, agent, marks, value):
    requests = answer(value, **marks)

    result = agent.call("it")

    data = data_of(result)
    assert size_of(result) <= 40_000
    assert data.get("id") == 1 or data["result"][0] == value[0]
    assert data["_mcp"].keys() <= {"note", "omitted"}
    assert "do not repeat" in data["_mcp"]["note"]
    assert len(requests) == 1


@pytest.mark.parametrize(
    "error",
    [
        [{"name": ["Required."]}] * 500,
        {"rows": [{"name": ["Required."]}] * 500},
        {str(index): {"name": ["Required."]} for index in range(500)},
        {"text": LONG, "name": ["Required."]},
    ],
)
def test_a_long_error_keeps_its_status_and_first_messages(answer, agent, error):
    answer(lambda request: Response(error, status=422), 500)

    result = agent.call("it")

    failure = error_of(result)
    assert size_of(result) <= 500
    assert failure["status"] == 422
    assert "Required." in json.dumps(failure["error"])
    assert failure["_mcp"].keys() in ({"note"}, {"omitted"})


def test_a_long_location_is_left_out_and_named(answer, agent):
    answer(lambda request: HttpResponseRedirect("/" + "x" * 900), 500)

    assert error_of(agent.call("it")) == {
        "status": 302,
        "error": "Found",
        "_mcp": {"note": "The location is too long to show."},
    }


@pytest.mark.parametrize("value", [LONG, numbered(90, 80), {"id": 1, "text": LONG}])
def test_an_extension_can_bound_any_value(value):
    result = bounded_result(value, 500)

    assert size_of(result) <= 500
    assert data_of(result)["_mcp"].keys() in ({"note"}, {"omitted"})
    assert data_of(bounded_result(value, None)) == value


def test_a_value_nested_past_the_reach_of_a_path_is_read_as_json_text(answer, agent):
    value = "x" * 9000
    for _ in range(120):
        value = {"a": value}
    answer(value, 4000)

    assert read_whole(agent, {"_fields": ["#"]}, 4000) == value
    assert "100 steps" in error_of(agent.call("it", {"_fields": ["#" + "/a" * 101]}))["error"]
    assert "too deeply" in error_of(agent.call("it", {"_fields": ["a" + ".a" * 110]}))["error"]
