"""The walk through a URLconf."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from django.urls import URLResolver
from django.urls.resolvers import LocalePrefixPattern
from rest_framework.settings import api_settings
from rest_framework.views import APIView

from django_mcp.routes.paths import PathTemplate
from django_mcp.routes.precedence import Precedence
from django_mcp.routes.route import Route

_METHODS = ("get", "post", "put", "patch", "delete")


class _Entry(NamedTuple):
    """A view in the URLconf, with what the entries that lead to it contribute."""

    callback: Any = None
    patterns: tuple[Any, ...] = ()
    namespaces: tuple[str, ...] = ()
    #: The keyword arguments that the URLconf itself gives the view.
    kwargs: Mapping[str, Any] = {}


def find_routes(resolver: URLResolver, api_version: str | None) -> list[Route]:
    """List every DRF route in URLconf order."""
    routes: list[Route] = []
    addresses: set[tuple[str, bool]] = set()
    callbacks: set[int] = set()
    precedence = Precedence(resolver.urlconf_name)
    suffix = api_settings.FORMAT_SUFFIX_KWARG
    for callback, patterns, namespaces, kwargs in _entries(resolver, _Entry()):
        template = PathTemplate(patterns)
        precedence.add(template)
        source = template.source
        address = (source, isinstance(patterns[0], LocalePrefixPattern))
        has_suffix = "<drf_format_suffix" in source or rf"\.(?P<{suffix}>" in source
        routes.extend(
            Route(
                method=method.upper(),
                action=action,
                callback=callback,
                view_class=callback.cls,
                template=template,
                namespaces=namespaces,
                kwargs=kwargs,
                api_version=api_version,
                shadowed=address in addresses,
                is_suffix_twin=has_suffix and id(callback) in callbacks,
                precedence=precedence,
            )
            for method, action in _actions_of(callback).items()
        )
        addresses.add(address)
        callbacks.add(id(callback))
    return routes


def walk(resolver: URLResolver) -> Iterator[tuple[Any, tuple[Any, ...], tuple[str, ...]]]:
    """Yield every callback, DRF's or not, with the patterns and namespaces that lead to it."""
    return (entry[:3] for entry in _entries(resolver, _Entry()))


def _entries(resolver: URLResolver, outer: _Entry) -> Iterator[_Entry]:
    for entry in resolver.url_patterns:
        patterns = (*outer.patterns, entry.pattern)
        if isinstance(entry, URLResolver):
            namespaces = (*outer.namespaces, *filter(None, [entry.namespace]))
            kwargs = {**outer.kwargs, **entry.default_kwargs}
            yield from _entries(entry, _Entry(None, patterns, namespaces, kwargs))
        else:
            kwargs = {**outer.kwargs, **entry.default_args}
            yield _Entry(entry.callback, patterns, outer.namespaces, kwargs)


def _actions_of(callback: Any) -> dict[str, str]:
    """Map each method that a DRF view serves to the name of its handler."""
    view_class = getattr(callback, "cls", None)
    if not (isinstance(view_class, type) and issubclass(view_class, APIView)):
        return {}
    allowed = callback.initkwargs.get("http_method_names", view_class.http_method_names)
    actions = getattr(callback, "actions", None) or {method: method for method in _METHODS}
    return {
        method: actions[method]
        for method in _METHODS
        if method in allowed and method in actions and getattr(view_class, actions[method], None)
    }
