"""What a view's code says of its body, where its schema cannot.

The code is only read, never run. A clue is a guess, so none decides who may
do what: it only adds to what a tool offers, lets through or checks.
"""

import inspect
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from django_mcp.routes.handlers import reads_body
from django_mcp.routes.route import Route

_FRAMEWORK = {"builtins", "django", "rest_framework", "typing"}
_PARTIAL = re.compile(r"""partial['"\]\s]*[=,:]\s*True""")
_SERIALIZER_HOOKS = {"get_serializer", "get_serializer_class"}
_FIELD_HOOKS = {"__init__", "get_fields", "get_field_names", "get_extra_kwargs"}


class _Function(NamedTuple):
    function: Any
    name: str
    #: The attributes and globals that it uses.
    names: frozenset[str]
    #: Its string constants, keyword arguments among them.
    strings: frozenset[str]
    is_projects: bool


def creates(route: Route) -> bool:
    """Whether the route is sure to make a new row."""
    is_create = route.action in ("create", "post") and hasattr(route.view_class, "create")
    return route.method == "POST" and is_create and not may_be_partial(route)


@lru_cache(maxsize=256)
def may_be_partial(route: Route) -> bool:
    """Whether the serializer may leave alone the fields that a request does not mention."""
    if route.method == "PATCH":
        return True
    # A deployment may have no source files.
    with suppress(OSError):
        sources = (inspect.getsource(f.function) for f in _reached(route) if "partial" in f.strings)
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
            for f in _reached(route)
        )
    )


def asks_for_its_serializer(route: Route) -> bool:
    return any(f.names & _SERIALIZER_HOOKS for f in _reached(route))


@lru_cache(maxsize=256)
def validates_as_sent(route: Route) -> bool:
    """Whether the serializer gets ``request.data``, and not something that was made from it."""
    return any("is_valid" in f.names and reads_body(f.function) for f in _reached(route))


def fields_may_vary(route: Route, serializer: Any) -> bool:
    """Whether some caller may meet other fields than this serializer has."""
    return any(f.is_projects and f.name in _SERIALIZER_HOOKS for f in _reached(route)) or any(
        f.is_projects and f.name in _FIELD_HOOKS for f in _methods(type(serializer))
    )


@lru_cache(maxsize=256)
def keys_read_by_view(route: Route) -> set[str]:
    """Return the keys that the view may take from ``request.data`` itself."""
    readers = (f for f in _reached(route) if f.is_projects and reads_body(f.function))
    return {key for function in readers for key in function.strings}


def keys_read_by_serializer(serializer: Any) -> set[str]:
    """Return the keys that a serializer may take from its raw input, with no field for them."""
    return {
        key
        for f in _methods(type(serializer))
        if f.is_projects and (f.name == "to_internal_value" or "initial_data" in f.names)
        for key in f.strings
    }


@lru_cache(maxsize=256)
def _reached(route: Route) -> list[_Function]:
    """Return the handler, and the view's methods that it calls, directly or not."""
    reached = list(_read(route.function))
    unvisited: dict[str, list[_Function]] = {}
    for method in _methods(route.view_class):
        unvisited.setdefault(method.name, []).append(method)
    for function in reached:  # It grows on the way.
        # Each mention reaches the next definition: an overridden one only by way of super().
        reached += [unvisited[name].pop(0) for name in function.names if unvisited.get(name)]
    return reached


def _methods(cls: type) -> Iterator[_Function]:
    for base in cls.__mro__:
        yield from _own_methods(base)


@lru_cache(maxsize=1024)
def _own_methods(cls: type) -> list[_Function]:
    return [function for member in vars(cls).values() for function in _read(member)]


def _read(member: Any) -> Iterator[_Function]:
    # isinstance() would evaluate a lazy object.
    if type(member) is FunctionType and inspect.isfunction(function := inspect.unwrap(member)):
        code = function.__code__
        is_projects = str(function.__module__).partition(".")[0] not in _FRAMEWORK
        strings = frozenset(_strings(code.co_consts))
        yield _Function(function, code.co_name, frozenset(code.co_names), strings, is_projects)


def _strings(constant: Any) -> Iterator[str]:
    if isinstance(constant, str):
        yield constant
    elif isinstance(constant, CodeType):
        yield from _strings(constant.co_consts)
    elif isinstance(constant, tuple | frozenset):
        for inner in constant:
            yield from _strings(inner)
