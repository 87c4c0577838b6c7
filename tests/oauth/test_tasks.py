"""A task is its user's, whichever of their tokens asks. To cancel one is a write."""

import pytest

from tests.oauth import notes
from tests.oauth.clients import bearer, challenge_of, stored_token
from tests.support.agent import data_of
from tests.tasks import jobs
from tests.tasks.callers import TaskAgent
from tests.tasks.conftest import _fresh_tasks  # noqa: F401


@pytest.fixture(params=["full", "search"])
def writer(site, reader, request):
    start = jobs.starter(lambda request: jobs.give.enqueue(1), authenticators=notes.AUTHENTICATORS)
    site(start, jobs.TASK_URLS, CATALOG=request.param)
    return TaskAgent(headers=bearer(stored_token(reader, "mcp:write")))


def test_a_token_that_only_reads_can_poll_and_cannot_cancel(writer, reader):
    task_id, watcher = writer.start(), TaskAgent(headers=bearer(stored_token(reader)))
    for response in (
        watcher.post("tasks/cancel", {"taskId": task_id}),
        watcher.post("tools/call", {"name": "cancel_task", "arguments": {"task_id": task_id}}),
    ):
        assert (response.status_code, challenge_of(response)["scope"]) == (
            403,
            "mcp:read mcp:write",
        )
    assert watcher.get(task_id)["status"] == "working"
    assert data_of(watcher.call("get_task", {"task_id": task_id}))["status"] == "working"

    writer.cancel(task_id)
    assert watcher.get(task_id)["status"] == "cancelled"


def test_a_token_is_refused_at_the_tasks_own_url(writer, reader, client):
    task_id = writer.start()
    response = client.delete(f"/tasks/{task_id}/", headers=bearer(stored_token(reader)))
    assert response.status_code == 404
    assert writer.get(task_id)["status"] == "working"
