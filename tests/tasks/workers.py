from tests.support.deployment import MANAGE
from tests.support.processes import running


def task_worker(deployment, **options):
    """Run a django-tasks-db worker for as long as the block lasts."""
    command = [*MANAGE, "db_worker", "--interval", "0.1", "--no-startup-delay", "--no-reload"]
    return running(command, env=deployment.env, **options)
