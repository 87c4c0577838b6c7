"""Backends and caches that fall short, and the checks that say so."""

import pytest
from django.core.checks import run_checks

from tests.support.agent import data_of, error_of, token_header
from tests.tasks import jobs


@pytest.fixture(autouse=True)
def _task_urls(mount):
    mount(jobs.TASK_URLS)


def warnings():
    return [message.id for message in run_checks(tags=["django_mcp"]) if ".W2" in message.id]


def test_the_test_projects_backend_and_cache_pass_the_checks():
    assert warnings() == []


def test_a_urlconf_with_no_url_for_tasks_is_reported(mount):
    mount()
    assert warnings() == ["django_mcp.W203"]


def test_a_backend_that_cannot_fetch_results_is_reported(immediate):
    assert warnings() == ["django_mcp.W201"]


@pytest.mark.parametrize("backend", ["locmem.LocMemCache", "dummy.DummyCache"])
@pytest.mark.parametrize("alias", ["default", "mcp_tasks"])
def test_a_cache_that_workers_cannot_share_is_reported(settings, alias, backend):
    local = {"BACKEND": f"django.core.cache.backends.{backend}"}
    settings.CACHES = {"default": settings.CACHES["mcp_tasks"], alias: local}
    assert warnings() == ["django_mcp.W202"]


def test_the_immediate_backend_answers_a_call_with_the_result(immediate, offer, owner, agent):
    offer(jobs.give, {"rows": 3})
    assert data_of(owner.call("start")) == data_of(agent.call("start")) == {"rows": 3}
    offer(jobs.refuse, "No.")
    assert error_of(owner.call("start")) == {"status": 409, "error": "No."}
    offer(jobs.crash)
    assert error_of(owner.call("start"))["status"] == 500


def test_what_the_immediate_backend_ran_can_still_be_polled(immediate, offer, reader, client):
    offer(jobs.give, [1])
    started = client.post("/start/", headers=token_header(reader))
    assert (started.status_code, started.json()["status"]) == (202, "completed")
    assert started.json()["result"] == [1]
    assert client.get(started["Location"], headers=token_header(reader)).json()["result"] == [1]


def test_the_rest_of_an_immediate_result_can_be_read(immediate, offer, agent):
    offer(jobs.give, list(range(400)), MAX_RESULT_BYTES=1400)
    first = data_of(agent.call("start"))
    rest = data_of(agent.call("get_task", first["_mcp"]["next"]))
    assert first["result"] + rest["result"] == list(range(400))
    assert len(jobs.given) == 1
