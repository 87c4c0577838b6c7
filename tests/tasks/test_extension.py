"""A client that has declared the extension."""

import json
import time
from datetime import datetime, timedelta
from unittest.mock import ANY

import pytest
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from django_mcp.contrib.tasks import TaskResponse, report_status, require_task_support
from tests.support.agent import LEGACY, Agent, data_of, error_of, token_header
from tests.tasks import jobs
from tests.tasks.callers import EXTENSION, WITH_TASKS, TaskAgent

METHODS = ["tasks/get", "tasks/update", "tasks/cancel"]


def test_a_task_is_readable_at_once_and_then_holds_its_result(offer, owner, work):
    offer(jobs.give, {"rows": 3})
    created = owner.call("start")
    assert (created["resultType"], created["status"]) == ("task", "working")
    assert created["ttlMs"] // 1000 in (86_400, 86_401)
    assert abs(datetime.fromisoformat(created["createdAt"]) - timezone.now()) < timedelta(hours=1)
    # The interval grows with the task's age.
    polled = created | {"resultType": "complete", "pollIntervalMs": ANY}
    assert owner.get(created["taskId"]) == polled
    work()
    task = owner.get(created["taskId"])
    assert (task["status"], task["createdAt"]) == ("completed", created["createdAt"])
    assert task["result"]["structuredContent"] == data_of(task["result"]) == {"rows": 3}


@pytest.mark.parametrize("value", [None, 0, "", "é", [1, 2], {"status": "working"}])
def test_any_json_is_a_result(offer, owner, work, value):
    offer(jobs.give, value)
    task_id = owner.start()
    work()
    assert data_of(owner.get(task_id)["result"]) == value


def test_a_refusal_is_a_completed_task_with_an_error(offer, owner, work):
    offer(jobs.refuse, {"year": ["Closed."]})
    task_id = owner.start()
    work()
    task = owner.get(task_id)
    assert task["status"] == "completed"
    assert error_of(task["result"]) == {"status": 409, "error": {"year": ["Closed."]}}


def test_a_crash_gives_a_fixed_message_to_every_kind_of_caller(
    offer, owner, reader, work, client, settings
):
    settings.DEBUG = True
    offer(jobs.crash)
    task_id = owner.start()
    work()
    task = owner.get(task_id)
    assert (task["status"], task["error"]["code"]) == ("failed", -32603)
    assert "result" not in task
    failure = {"status": 500, "error": task["error"]["message"]}
    assert error_of(owner.call("get_task", {"task_id": task_id})) == failure
    plain = client.get(f"/tasks/{task_id}/", headers=token_header(reader)).json()
    assert plain == {"id": task_id, "status": "failed", "error": failure}
    assert "hunter2" not in json.dumps(task)
    assert "hunter2" in DBTaskResult.objects.get().traceback


def test_a_running_task_shows_its_latest_message(offer, owner, work):
    offer(jobs.perform)
    task_id = owner.start()
    for message in ("First.", "x" * 5000):
        jobs.steps.append(lambda context, message=message: report_status(context, message))
        jobs.steps.append(lambda context: owner.get(task_id)["statusMessage"])
    work()
    task = owner.get(task_id)
    assert data_of(task["result"])[1::2] == ["First.", "x" * 199 + "…"]
    assert "statusMessage" not in task


def test_an_update_is_acknowledged_and_changes_nothing(offer, owner):
    offer(jobs.give, 1)
    task_id = owner.start()
    answer = owner.result("tasks/update", {"taskId": task_id, "inputResponses": {"a": {}}})
    assert answer.keys() == {"resultType", "_meta"}
    assert owner.get(task_id)["status"] == "working"


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("task_id", ["nonsense", "../start", "a:b", "é\n", "x" * 5000])
def test_an_id_that_is_not_ours_is_invalid(offer, owner, method, task_id):
    offer(jobs.give, 1)
    assert owner.error(method, task_id)["code"] == -32602


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("capabilities", [{}, {"extensions": [EXTENSION]}])
def test_the_methods_need_the_declaration(offer, owner, reader, method, capabilities):
    offer(jobs.give, 1)
    error = TaskAgent(reader, capabilities=capabilities).error(method, owner.start())
    assert (error["code"], error["data"]) == (-32021, {"requiredCapabilities": WITH_TASKS})


def test_a_legacy_client_gets_no_task_whatever_it_declares(offer, reader):
    offer(jobs.give, 1)
    legacy = TaskAgent(reader, revision=LEGACY)
    declared = {"io.modelcontextprotocol/clientCapabilities": WITH_TASKS}
    task_id = data_of(legacy.call("start", _meta=declared))["task_id"]
    assert legacy.error("tasks/get", task_id)["code"] == -32601


def test_a_handle_lasts_for_its_ttl_from_when_the_task_may_start(mount, owner, monkeypatch):
    later = jobs.give.using(run_after=timezone.now() + timedelta(hours=2))
    start = jobs.starter(lambda request: TaskResponse(later.enqueue(1), ttl=timedelta(hours=1)))
    mount(start, jobs.TASK_URLS)
    task_id, now = owner.start(), time.time()
    monkeypatch.setattr("django_mcp.contrib.tasks.handles.time", lambda: now + 2.9 * 3600)
    assert owner.get(task_id)["status"] == "working"
    monkeypatch.setattr("django_mcp.contrib.tasks.handles.time", lambda: now + 3.1 * 3600)
    assert owner.error("tasks/get", task_id) == owner.error("tasks/get", "nonsense")


def test_a_pruned_task_is_unknown(offer, owner, work):
    offer(jobs.give, 1)
    task_id = owner.start()
    work()
    DBTaskResult.objects.all().delete()
    assert owner.error("tasks/get", task_id) == owner.error("tasks/get", "nonsense")


def test_a_view_can_insist_on_the_extension(mount, owner, reader, client):
    def respond(request):
        require_task_support(request)
        return jobs.give.enqueue(1)

    mount(jobs.starter(respond), jobs.TASK_URLS)
    assert Agent(reader).rpc("tools/call", {"name": "start"})["error"]["code"] == -32021
    assert error_of(Agent(reader, revision=LEGACY).call("start"))["status"] == 403
    assert not DBTaskResult.objects.exists()
    owner.start()
    assert client.post("/start/", headers=token_header(reader)).status_code == 202


def test_only_a_urlconf_with_the_task_urls_offers_tasks(mount, owner):
    mount(jobs.TASK_URLS)
    assert owner.result("server/discover")["capabilities"]["extensions"] == {EXTENSION: {}}
    mount()
    assert "extensions" not in owner.result("server/discover")["capabilities"]
    assert owner.list_tools() == {}
