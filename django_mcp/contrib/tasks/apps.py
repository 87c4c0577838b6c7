from django.apps import AppConfig
from django.core import checks

from django_mcp.contrib.tasks import framework, worker
from django_mcp.contrib.tasks.checks import check_backends, check_cache, check_url


class TasksConfig(AppConfig):
    name = "django_mcp.contrib.tasks"
    # Many projects have an app called "tasks" of their own.
    label = "django_mcp_tasks"
    verbose_name = "MCP tasks"

    def ready(self) -> None:
        # Not at the top: DRF's views import the project's authenticators, and so its models.
        from django_mcp.contrib.tasks.extension import EXTENSION
        from django_mcp.tools.calls.extensions import extensions

        extensions[EXTENSION.id] = EXTENSION
        framework.task_started.connect(worker.refuse_cancelled)
        framework.task_finished.connect(worker.forget_status)
        checks.register(check_backends, "django_mcp")
        checks.register(check_cache, "django_mcp", checks.Tags.caches)
        checks.register(check_url, "django_mcp", checks.Tags.urls)
