"""Set-ups in which a task's result, status or cancellation would not arrive."""

from typing import Any

from django.conf import settings
from django.core import checks
from django.core.cache import caches
from django.core.cache.backends.dummy import DummyCache
from django.core.cache.backends.locmem import LocMemCache

from django_mcp.contrib.tasks.addresses import HINT, NO_URL, task_templates
from django_mcp.contrib.tasks.framework import task_backends
from django_mcp.contrib.tasks.notes import OWN_CACHE, cache_alias


def check_backends(**kwargs: Any) -> list[checks.CheckMessage]:
    # Only a warning: the backend may be a stand-in for development, or serve other tasks.
    return [
        checks.Warning(
            f"The task backend {backend.alias!r} ({type(backend).__name__}) cannot fetch results, "
            "so a task on it must finish before its view answers.",
            hint="For a TaskResponse, use a backend with supports_get_result, such as "
            "django_tasks_db.DatabaseBackend.",
            id="django_mcp.W201",
        )
        for backend in task_backends.all()
        if not backend.supports_get_result
    ]


def check_cache(**kwargs: Any) -> list[checks.CheckMessage]:
    alias = cache_alias()
    if not isinstance(cache := caches[alias], LocMemCache | DummyCache):
        return []
    return [
        checks.Warning(
            f"The cache {alias!r} ({type(cache).__name__}) is not shared between processes, so no "
            "task worker will see a cancellation, and no client a status message.",
            hint=f"Use a Redis, Memcached or database cache, as 'default' or as {OWN_CACHE!r}.",
            id="django_mcp.W202",
        )
    ]


def check_url(**kwargs: Any) -> list[checks.CheckMessage]:
    if not getattr(settings, "ROOT_URLCONF", None) or task_templates():
        return []
    return [checks.Warning(NO_URL, hint=HINT, id="django_mcp.W203")]
