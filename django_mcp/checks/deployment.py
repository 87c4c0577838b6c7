"""Checks of what works in one process and goes wrong in several."""

from collections.abc import Iterator
from typing import Any

from django.core import checks
from django.core.cache import caches
from django.core.cache.backends.dummy import DummyCache
from django.core.cache.backends.filebased import FileBasedCache
from django.core.cache.backends.locmem import LocMemCache

from django_mcp.catalog.catalog import Catalog
from django_mcp.checks.wording import some_of
from django_mcp.routes.handlers import mentions

# The last is shared, but its add() is not atomic.
_UNSHARED = (LocMemCache, DummyCache, FileBasedCache)


def check(catalog: Catalog) -> Iterator[checks.CheckMessage]:
    cache = caches["default"]
    if isinstance(cache, _UNSHARED) and (asking := _names_that_ask(catalog)):
        yield checks.Warning(
            f"A person's answer to {some_of(asking)} could be used once in each process: "
            f"the default cache, a {type(cache).__name__}, cannot record its use for them all.",
            hint="Make the default cache Redis, Memcached or the database cache.",
            id="django_mcp.W012",
        )
    if catalog.options.bus == "memory":
        yield checks.Warning(
            "With the 'memory' bus, a change reaches only the listeners of the process that "
            "made it.",
            hint="Set BUS to a redis:// URL, unless one process serves the site.",
            id="django_mcp.W013",
        )


def _names_that_ask(catalog: Catalog) -> list[str]:
    entries: list[Any] = [*catalog.tools.values(), *catalog.resources.values()]
    return [
        entry.name
        for entry in (*entries, *catalog.prompts.values())
        if getattr(entry.mark, "confirm", False) or mentions(entry.route.function, "elicit", "ask")
    ]
