"""Callers without the extension: plain HTTP, and clients that use get_task."""

import json

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.urls import path
from jsonschema import validate
from rest_framework import serializers

from django_mcp import Caller, Server, describe_route
from django_mcp.contrib.tasks import TaskResponse, report_status
from tests.support.agent import LEGACY_REVISIONS, MODERN, Agent, data_of, error_of, token_header
from tests.support.views import tools, view_class
from tests.tasks import jobs

ROWS = [{"id": number, "text": "é" * 40} for number in range(200)]


class Report(serializers.Serializer):
    status = serializers.IntegerField()
    total = serializers.IntegerField()


def test_plain_http_gets_202_and_a_url_to_poll(offer, reader, client, work):
    offer(jobs.give, ROWS, MAX_RESULT_BYTES=1000)
    response = client.post("/start/", headers=token_header(reader))
    task_id = response.json()["id"]
    url = f"http://testserver/tasks/{task_id}/"
    assert (response.status_code, response["Location"]) == (202, url)
    waiting = {"status": "working", "message": "Waiting to start."}
    assert response.json() == {"id": task_id, "url": url, **waiting}
    waiting = client.get(url, headers=token_header(reader))
    assert (waiting.json()["status"], waiting["Cache-Control"]) == ("working", "no-store")
    work()
    done = client.get(url, headers=token_header(reader))
    assert done.json() == {"id": task_id, "status": "completed", "result": ROWS}


@pytest.mark.parametrize("revision", [MODERN, *LEGACY_REVISIONS])
def test_get_task_gives_the_status_and_then_the_result(offer, reader, work, revision):
    offer(jobs.give, {"rows": 3})
    agent = Agent(reader, revision=revision)
    started = data_of(agent.call("start"))
    asking = {"task_id": started["task_id"]}
    assert started["status"] == "working"
    assert "get_task" in started["_mcp"]["note"]
    assert data_of(agent.call("get_task", asking)) == started
    work()
    assert data_of(agent.call("get_task", asking)) == {"rows": 3}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [({}, "required"), ({"task_id": 1}, "string"), ({"taskId": "x"}, "Did you mean 'task_id'")],
)
def test_bad_arguments_are_named(offer, agent, arguments, cause):
    offer(jobs.give, 1)
    failure = error_of(agent.call("get_task", arguments))
    assert failure["status"] == 400
    assert cause in failure["error"]


def test_search_mode_lists_the_task_tools(offer, agent, work):
    offer(jobs.give, 1, CATALOG="search")
    assert {"get_task", "cancel_task"} < agent.list_tools().keys()
    task_id = data_of(agent.call("call_write_tool", {"name": "start"}))["task_id"]
    work()
    assert data_of(agent.call("get_task", {"task_id": task_id})) == 1


def test_a_projects_own_get_task_keeps_its_name(mount, agent):
    theirs = path("theirs/", describe_route(name="get_task")(view_class()).as_view())
    mount(theirs, jobs.starter(lambda request: jobs.give.enqueue(1)), jobs.TASK_URLS)
    started = data_of(agent.call("start"))
    assert "get_task_2" in started["_mcp"]["note"]
    assert data_of(agent.call("get_task_2", {"task_id": started["task_id"]})) == started


def test_a_site_under_a_prefix_is_polled_there(offer, reader):
    offer(jobs.give, 1)
    caller = Caller.local(user=reader, base_url="http://localhost/library")
    started = data_of(Server().call_tool("start", {}, caller))
    polled = Server().call_tool("get_task", {"task_id": started["task_id"]}, caller)
    assert data_of(polled) == started


@pytest.mark.parametrize("wrap", [lambda rows: rows, lambda rows: {"count": 200, "results": rows}])
def test_following_next_visits_every_row_within_the_cap(offer, owner, work, wrap):
    offer(jobs.give, wrap(ROWS), MAX_RESULT_BYTES=2000)
    task_id = owner.start()
    work()
    result, rows = owner.get(task_id)["result"], []
    while True:
        assert len(result["content"][0]["text"].encode()) <= 2000
        part = data_of(result)
        rows += part.get("result") or part["results"]
        if "next" not in part["_mcp"]:
            break
        assert "get_task" in part["_mcp"]["note"]
        result = owner.call("get_task", part["_mcp"]["next"])
    assert rows == ROWS
    assert len(jobs.given) == 1


def test_a_value_too_long_for_one_result_is_read_in_parts(offer, owner, work):
    text = "".join(f"{number},é\n" for number in range(2000))
    offer(jobs.give, {"id": 1, "csv": text}, MAX_RESULT_BYTES=2000)
    task_id = owner.start()
    work()
    arguments, parts = data_of(owner.get(task_id)["result"])["_mcp"]["read"], []
    while arguments:
        part = data_of(owner.call("get_task", arguments))
        parts.append(part["_part"])
        arguments = part["_mcp"].get("next")
    assert "".join(parts) == text


def test_fields_narrow_a_result(offer, owner, work):
    offer(jobs.give, ROWS)
    asking = {"task_id": owner.start()}
    work()
    narrowed = data_of(owner.call("get_task", asking | {"_fields": ["id"]}))
    assert narrowed == [{"id": row["id"]} for row in ROWS]
    assert error_of(owner.call("get_task", asking | {"_fields": ["idd"]}))["status"] == 400


def test_a_long_error_is_cut_and_a_huge_result_is_refused(offer, owner, work):
    offer(jobs.refuse, ROWS, MAX_RESULT_BYTES=2000)
    refused = owner.start()
    offer(jobs.give, ROWS * 10, MAX_RESULT_BYTES=2000, MAX_RESPONSE_BYTES=50_000)
    huge = owner.start()
    work()
    result = owner.get(refused)["result"]
    assert error_of(result)["status"] == 409
    assert len(result["content"][0]["text"].encode()) <= 2000
    assert error_of(owner.get(huge)["result"])["status"] == 413


@pytest.mark.parametrize("value", [{"status": 1, "total": 2}, {"total": "many"}, [1], None])
def test_a_tool_with_an_output_schema_keeps_to_it(offer, agent, owner, work, value):
    offer(jobs.give, value, view={"output": Report})
    schema = tools()["start"]["outputSchema"]
    handed = agent.call("start")
    validate(handed["structuredContent"], schema)
    assert handed["structuredContent"]["task_id"] == data_of(handed)["task_id"]
    task_id = owner.start()
    work()
    result = owner.get(task_id)["result"]
    validate(result["structuredContent"], schema)
    assert data_of(result) == (value if isinstance(value, dict) else {"result": value})


def redacting(get_response):
    def middleware(request):
        response = get_response(request)
        if not request.path.startswith("/mcp"):
            response.content = response.content.replace(b"card 4111", b"card ****")
        return response

    return middleware


class TestWhatMiddlewareHidesStaysHidden:
    @pytest.fixture(autouse=True)
    def _redacted(self, settings):
        settings.MIDDLEWARE = [*settings.MIDDLEWARE, f"{__name__}.redacting"]

    @pytest.mark.parametrize("task", [jobs.give, jobs.refuse])
    def test_in_a_result_or_an_error(self, offer, owner, work, task):
        offer(task, "card 4111")
        task_id = owner.start()
        work()
        assert "card ****" in json.dumps(owner.get(task_id)["result"])

    @pytest.mark.parametrize("task", [jobs.give, jobs.refuse])
    def test_when_the_task_ran_inside_its_view(self, immediate, offer, owner, task):
        offer(task, "card 4111")
        assert "card ****" in json.dumps(owner.call("start"))

    def test_in_a_status_message(self, offer, owner, work):
        offer(jobs.perform)
        task_id = owner.start()
        jobs.steps += [
            lambda context: report_status(context, "card 4111"),
            lambda context: jobs.given.append(owner.get(task_id)["statusMessage"]),
        ]
        work()
        assert jobs.given == ["card ****"]


def test_mistakes_in_a_view_are_named(mount, reader, client):
    with pytest.raises(TypeError, match="enqueue"):
        TaskResponse(jobs.give)
    mount(jobs.starter(lambda request: jobs.give.enqueue(1)))
    with pytest.raises(ImproperlyConfigured, match=r"django_mcp\.contrib\.tasks\.urls"):
        client.post("/start/", headers=token_header(reader))
