"""A django-tasks-db worker, web servers and stdio, each in a process of its own."""

import time
from dataclasses import replace

import httpx2
import pytest

from tests.support.agent import RemoteAgent, data_of
from tests.support.processes import PATIENCE
from tests.tasks.callers import WITH_TASKS
from tests.tasks.workers import task_worker


@pytest.fixture(scope="module")
def gate(tmp_path_factory):
    return tmp_path_factory.mktemp("gate") / "open"


@pytest.fixture(scope="module")
def site(deploy, gate):
    site = deploy("tests.tasks.settings", TASK_GATE=str(gate))
    with task_worker(site):
        yield site


def wait_for(agent, task_id, **wanted):
    deadline = time.monotonic() + PATIENCE
    while not wanted.items() <= (task := agent.result("tasks/get", {"taskId": task_id})).items():
        assert task["status"] == "working", task
        assert time.monotonic() < deadline, task
        time.sleep(0.05)
    return task


def test_the_result_arrives_though_the_web_server_is_restarted(site, gate):
    gate.unlink(missing_ok=True)
    with site.serve() as first, site.agent(first, "reader", capabilities=WITH_TASKS) as agent:
        stopped = agent.call("start")["taskId"]
        wait_for(agent, stopped, statusMessage="Waiting for the file.")
        agent.result("tasks/cancel", {"taskId": stopped})
        wait_for(agent, stopped, status="cancelled")
        task_id = agent.call("start")["taskId"]
        wait_for(agent, task_id, statusMessage="Waiting for the file.")
    assert first.process.poll() is not None
    gate.touch()
    with (
        site.serve("uvicorn") as second,
        site.agent(second, "reader", capabilities=WITH_TASKS) as agent,
    ):
        assert data_of(wait_for(agent, task_id, status="completed")["result"]) == {"found": True}
        assert agent.result("tasks/get", {"taskId": stopped})["status"] == "cancelled"


def test_the_librarys_export_starts_in_one_stdio_process_and_ends_in_another(site):
    with site.stdio("--user", "reader", capabilities=WITH_TASKS) as agent:
        agent.call("book_borrow", {"id": data_of(agent.call("book_list"))["results"][0]["id"]})
        loans = data_of(agent.call("loan_list"))["results"]
        task_id = agent.call("loan_export")["taskId"]
    header = {"DJANGO_MCP_AUTHORIZATION": site.headers("reader")["Authorization"]}
    with replace(site, extra_env=header).stdio(capabilities=WITH_TASKS) as agent:
        assert data_of(wait_for(agent, task_id, status="completed")["result"]) == loans != []


def test_the_app_alone_gives_tasks_to_a_second_endpoint_and_to_plain_http(site, gate):
    gate.touch()
    headers = site.headers("reader")
    with (
        site.serve() as server,
        RemoteAgent(f"{server.url}/second/", headers=headers, capabilities=WITH_TASKS) as agent,
        httpx2.Client(headers=headers, timeout=PATIENCE, trust_env=False) as http,
    ):
        assert agent.list_tools().keys() == {"start", "get_task", "cancel_task"}
        started = http.post(f"{server.url}/start/").json()
        for task_id in (started["id"], agent.call("start")["taskId"]):
            wait_for(agent, task_id, status="completed")
        assert started["url"] == f"{server.url}/mcp/tasks/{started['id']}/"
        assert http.get(started["url"]).json()["result"] == {"found": True}
