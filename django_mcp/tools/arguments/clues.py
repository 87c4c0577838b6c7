"""What a view's code says of its body, where its schema cannot.

The code is only read, never run. A clue is a guess, so none decides who may
do what: it only adds to what a tool offers, lets through or checks.
"""

import inspect
import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

from django_mcp.routes.functions import projects_methods
from django_mcp.routes.handlers import reached, uses
from django_mcp.routes.route import Route

_PARTIAL = re.compile(r"""partial['"\]\s]*[=,:]\s*True""")
_SERIALIZER_HOOKS = {"get_serializer", "get_serializer_class"}
_FIELD_HOOKS = {"__init__", "get_fields", "get_field_names", "get_extra_kwargs"}


def creates(route: Route) -> bool:
    """Whether the route is sure to make a new row."""
    is_create = route.plain_action in ("create", "post") and hasattr(route.view_class, "create")
    return route.method == "POST" and is_create and not may_be_partial(route)


@lru_cache(maxsize=256)
def may_be_partial(route: Route) -> bool:
    """Whether the serializer may leave alone the fields that a request does not mention."""
    if route.method == "PATCH":
        return True
    # A deployment may have no source files.
    with suppress(OSError):
        sources = (inspect.getsource(f.function) for f in reached(route) if "partial" in f.strings)
        return any(map(_PARTIAL.search, sources))
    return False


def takes_lists(route: Route) -> bool:
    """Whether a POST looks for a list in its data, to give its serializer ``many``."""
    return (
        route.method == "POST"
        and not route.setting("detail")
        and any(
            f.is_projects
            and {"isinstance", "list"} <= f.names
            and "many" in f.strings
            and "data" in f.names | f.strings
            for f in reached(route)
        )
    )


def asks_for_its_serializer(route: Route) -> bool:
    return uses(reached(route), *_SERIALIZER_HOOKS)


@lru_cache(maxsize=256)
def validates_as_sent(route: Route) -> bool:
    """Whether the serializer gets ``request.data``, and not something that was made from it."""
    return any("is_valid" in f.names and f.reads_body for f in reached(route))


@lru_cache(maxsize=256)
def fields_may_vary(route: Route, serializer: Any) -> bool:
    """Whether some caller may meet other fields than this serializer has."""
    return any(f.is_projects and f.name in _SERIALIZER_HOOKS for f in reached(route)) or any(
        f.name in _FIELD_HOOKS for f in projects_methods(type(serializer))
    )


@lru_cache(maxsize=256)
def keys_read_by_view(route: Route) -> set[str]:
    """Return the keys that the view may take from ``request.data`` itself."""
    readers = (f for f in reached(route) if f.is_projects and f.reads_body)
    return {key for function in readers for key in function.strings}


def keys_read_by_serializer(serializer: Any) -> set[str]:
    """Return the keys that a serializer may take from its raw input, with no field for them."""
    return {
        key
        for f in projects_methods(type(serializer))
        if f.name == "to_internal_value" or "initial_data" in f.names or f.reads_body
        for key in f.strings
    }


def keys_shown_by(serializer: Any) -> set[str]:
    """Return the keys that a serializer's answer may have."""
    adding = (f for f in projects_methods(type(serializer)) if f.name == "to_representation")
    return {*serializer.fields, *(key for f in adding for key in f.strings)}
