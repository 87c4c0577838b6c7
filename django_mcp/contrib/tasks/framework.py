"""``django.tasks``, or its backport where Django is older."""

from typing import TYPE_CHECKING

import django

if TYPE_CHECKING or django.VERSION >= (6, 0):
    from django.tasks import TaskResultStatus, task_backends
    from django.tasks.exceptions import TaskResultDoesNotExist
    from django.tasks.signals import task_finished, task_started
else:
    try:
        from django_tasks import TaskResultStatus, task_backends
        from django_tasks.exceptions import TaskResultDoesNotExist
        from django_tasks.signals import task_finished, task_started
    except ModuleNotFoundError as error:
        error.add_note("Before Django 6, tasks need: pip install 'django-mcp-routes[tasks]'")
        raise

__all__ = [
    "TaskResultDoesNotExist",
    "TaskResultStatus",
    "task_backends",
    "task_finished",
    "task_started",
]
