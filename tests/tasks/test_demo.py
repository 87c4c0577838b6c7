"""`make demo` runs the tasks that its tools start."""

import time

from tests.end_to_end.test_demo import configuration, env, printed  # noqa: F401
from tests.support.agent import RemoteAgent, data_of
from tests.support.processes import PATIENCE


def test_the_export_finishes(printed):  # noqa: F811
    http, deadline = configuration(printed, "HTTP"), time.monotonic() + PATIENCE
    with RemoteAgent(http["url"], headers=http["headers"]) as agent:
        answer = data_of(agent.call("loan_export"))
        while "task_id" in answer and time.monotonic() < deadline:
            time.sleep(0.1)
            answer = data_of(agent.call("get_task", {"task_id": answer["task_id"]}))
    assert [loan["title"] for loan in answer] == ["Frankenstein"]
