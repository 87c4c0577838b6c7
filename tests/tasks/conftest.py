import django
import pytest
from django.core.checks.registry import registry
from django_tasks_db.management.commands.db_worker import Worker
from django_tasks_db.models import DBTaskResult

# Now, while the app is not installed: later tests would keep the URL that it adds.
import django_mcp.urls  # noqa: F401
from tests.settings import TASKS_APP
from tests.tasks import jobs
from tests.tasks.callers import TaskAgent

FRAMEWORK = "django.tasks" if django.VERSION >= (6, 0) else "django_tasks"


@pytest.fixture(autouse=True)
def _fresh_tasks(settings, tmp_path, monkeypatch):
    # Django keeps an app's checks after the app has gone.
    monkeypatch.setattr(registry, "registered_checks", set(registry.registered_checks))
    settings.INSTALLED_APPS = [*settings.INSTALLED_APPS, TASKS_APP]
    own = settings.CACHES["mcp_tasks"] | {"LOCATION": tmp_path / "cache"}
    settings.CACHES = settings.CACHES | {"mcp_tasks": own}
    jobs.given.clear()
    jobs.steps.clear()


@pytest.fixture
def immediate(settings):
    settings.TASKS = {"default": {"BACKEND": f"{FRAMEWORK}.backends.immediate.ImmediateBackend"}}


@pytest.fixture
def offer(db, mount):
    """Serve the tool `start`, which enqueues this task with these arguments."""

    def offer(task, *args, view=None, **options):
        start = jobs.starter(lambda request: task.enqueue(*args), **view or {})
        mount(start, jobs.TASK_URLS, **options)

    return offer


@pytest.fixture
def owner(reader):
    return TaskAgent(reader)


@pytest.fixture
def work(db):
    """Run what is waiting as db_worker does, but inside the test's own transaction."""
    worker = Worker.__new__(Worker)
    worker._run_tasks = 0

    def work():
        for row in DBTaskResult.objects.ready():
            row.claim("tests")
            worker.run_task(row)

    return work
