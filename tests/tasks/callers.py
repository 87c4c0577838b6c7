"""A client with the Tasks extension."""

from tests.support.agent import Agent

EXTENSION = "io.modelcontextprotocol/tasks"
WITH_TASKS = {"extensions": {EXTENSION: {}}}


class TaskAgent(Agent):
    def __init__(self, user=None, **options):
        super().__init__(user, **{"capabilities": WITH_TASKS, **options})

    def start(self):
        created = self.call("start")
        assert created["resultType"] == "task", created
        return created["taskId"]

    def get(self, task_id):
        return self.result("tasks/get", {"taskId": task_id})

    def cancel(self, task_id):
        return self.result("tasks/cancel", {"taskId": task_id})

    def error(self, method, task_id):
        return self.rpc(method, {"taskId": task_id})["error"]
