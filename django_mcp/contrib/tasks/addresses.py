"""Where a URLconf has the URL of a task, under whatever prefix and namespace."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from django.apps import apps
from django.core.exceptions import ImproperlyConfigured
from django.urls import URLResolver, get_resolver

from django_mcp.routes.paths import PathTemplate

NO_URL = "The URLconf has no URL at which a task could be polled."
HINT = (
    "Put 'django_mcp.contrib.tasks' in INSTALLED_APPS and include django_mcp.urls. If you mount "
    "MCPView yourself, add path('mcp/tasks/', include('django_mcp.contrib.tasks.urls'))."
)


def task_templates(urlconf: Any = None) -> list[PathTemplate]:
    return _templates(get_resolver(urlconf))


def prefix_values(urlconf: Any, kwargs: Mapping[str, Any]) -> dict[str, str]:
    """Pick from a view's arguments those that a prefix such as ``<tenant>/`` needs."""
    template = _template(urlconf, kwargs)
    spell = {name: each.to_url for p in template.patterns for name, each in p.converters.items()}
    names = template.parameters.keys() & kwargs.keys() - {"task_id"}
    return {name: str(spell.get(name, str)(kwargs[name])) for name in names}


def task_path(urlconf: Any, values: Mapping[str, str], task_id: str) -> str:
    """Return the path without the script prefix, and not percent-encoded."""
    return _template(urlconf, values).fill({**values, "task_id": task_id})


def _template(urlconf: Any, values: Mapping[str, Any]) -> PathTemplate:
    given = {*values, "task_id"}
    for template in task_templates(urlconf):
        if all(name in given for name, needed in template.parameters.items() if needed):
            return template
    raise ImproperlyConfigured(f"{NO_URL} {HINT}")


@lru_cache(maxsize=8)
def _templates(resolver: URLResolver) -> list[PathTemplate]:
    # Not at the top: Django imports this package before the models, which DRF's views may need.
    from django_mcp.contrib.tasks.views import TaskView
    from django_mcp.routes.walker import walk

    # Without the app, no worker would heed a cancellation.
    if not apps.is_installed("django_mcp.contrib.tasks"):
        return []
    return [
        PathTemplate(patterns)
        for callback, patterns, _ in walk(resolver)
        if getattr(callback, "cls", None) is TaskView
    ]
