import pytest
from django.core.cache import caches

from django_mcp.contrib.tasks import TaskCancelled, is_cancelled, report_status
from tests.support.agent import data_of, token_header
from tests.tasks import jobs
from tests.tasks.callers import TaskAgent


def stop_if_asked(context):
    if is_cancelled(context):
        raise TaskCancelled


def test_a_task_cancelled_in_the_queue_does_no_work(offer, owner, work):
    offer(jobs.give, 1)
    cancelled, other = owner.start(), owner.start()
    assert owner.cancel(cancelled).keys() == {"resultType", "_meta"}
    assert owner.get(cancelled)["status"] == "cancelled"
    work()
    assert jobs.given == [1]
    # By now the backend knows, so the cache is free to forget.
    caches["mcp_tasks"].clear()
    assert [owner.get(each)["status"] for each in (cancelled, other)] == ["cancelled", "completed"]


def test_a_running_task_is_working_until_it_stops(offer, owner, work):
    offer(jobs.perform)
    task_id, seen = owner.start(), []
    jobs.steps += [
        stop_if_asked,
        lambda context: owner.cancel(task_id),
        lambda context: seen.append(owner.get(task_id)["status"]),
        stop_if_asked,
        lambda context: seen.append("went on"),
    ]
    work()
    assert seen == ["working"]
    task = owner.get(task_id)
    assert task["status"] == "cancelled"
    assert task.keys().isdisjoint({"result", "error"})


def test_a_task_that_goes_on_regardless_keeps_its_result(offer, owner, work):
    offer(jobs.perform)
    task_id = owner.start()
    jobs.steps += [lambda context: bool(owner.cancel(task_id)), is_cancelled]
    work()
    assert data_of(owner.get(task_id)["result"]) == [True, True]


@pytest.mark.parametrize("task", [(jobs.give, 1), (jobs.crash,)])
def test_a_finished_task_stays_as_it_is(offer, owner, work, task):
    offer(*task)
    task_id = owner.start()
    work()
    before = owner.get(task_id)
    owner.cancel(task_id)
    assert owner.get(task_id) == before


def test_other_callers_cancel_with_a_tool_or_with_delete(offer, agent, reader, client, work):
    offer(jobs.give, 1)
    first, second = (data_of(agent.call("start"))["task_id"] for _ in range(2))
    cancelled = {"task_id": first, "status": "cancelled"}
    assert data_of(agent.call("cancel_task", {"task_id": first})) == cancelled
    assert data_of(agent.call("get_task", {"task_id": first})) == cancelled
    response = client.delete(f"/tasks/{second}/", headers=token_header(reader))
    assert response.json() == {"id": second, "status": "cancelled"}
    work()
    assert jobs.given == []


def test_a_cancellation_is_audited_and_a_poll_is_not(offer, owner, neighbour, caplog):
    offer(jobs.give, 1)
    task_id = owner.start()
    with caplog.at_level("INFO", "django_mcp.calls"):
        owner.get(task_id)
        TaskAgent(neighbour).error("tasks/cancel", task_id)
        owner.cancel(task_id)
    calls = [record for record in caplog.records if record.name == "django_mcp.calls"]
    assert [(call.mcp_name, call.mcp_status) for call in calls] == [
        ("tasks/cancel", 404),
        ("tasks/cancel", 200),
    ]


def test_a_read_only_server_cancels_nothing(offer, owner):
    offer(jobs.give, 1, view={"read_only": True}, READ_ONLY=True)
    task_id = owner.start()
    assert list(owner.list_tools()) == ["start", "get_task"]
    assert "read-only" in owner.error("tasks/cancel", task_id)["message"]
    assert "error" in owner.rpc(
        "tools/call", {"name": "cancel_task", "arguments": {"task_id": task_id}}
    )
    assert owner.get(task_id)["status"] == "working"


def test_a_broken_cache_fails_no_task(db, work, monkeypatch, caplog):
    def broken(*args):
        raise ConnectionError

    for method in ("get", "set", "delete"):
        monkeypatch.setattr(caches["mcp_tasks"], method, broken)
    jobs.steps += [lambda context: report_status(context, "Busy."), is_cancelled]
    result = jobs.perform.enqueue()
    work()
    result.refresh()
    assert result.return_value == [None, False]
    assert "could not use the cache" in caplog.text
