"""The walk through a URLconf."""

from collections.abc import Iterator
from typing import Any

from django.urls import URLResolver
from rest_framework.views import APIView

from django_mcp.routes.paths import PathTemplate
from django_mcp.routes.route import Route

_METHODS = ("get", "post", "put", "patch", "delete")


def find_routes(resolver: URLResolver, api_version: str | None) -> list[Route]:
    """List every DRF route in URLconf order."""
    routes: list[Route] = []
    seen: set[tuple[str, Any]] = set()
    for callback, patterns, namespaces in walk(resolver):
        template = PathTemplate(patterns)
        # The first pattern's class tells an i18n_patterns() route from its unprefixed twin.
        address = (template.source, type(patterns[0]))
        routes.extend(
            Route(
                method=method.upper(),
                callback=callback,
                template=template,
                namespaces=namespaces,
                api_version=api_version,
                shadowed=address in seen,
            )
            for method in _methods_of(callback)
        )
        seen.add(address)
    return routes


def walk(
    resolver: URLResolver, patterns: tuple[Any, ...] = (), namespaces: tuple[str, ...] = ()
) -> Iterator[tuple[Any, tuple[Any, ...], tuple[str, ...]]]:
    """Yield each callback with the patterns and the namespaces that lead to it."""
    for entry in resolver.url_patterns:
        chain = (*patterns, entry.pattern)
        if isinstance(entry, URLResolver):
            inner = (*namespaces, entry.namespace) if entry.namespace else namespaces
            yield from walk(entry, chain, inner)
        else:
            yield entry.callback, chain, namespaces


def _methods_of(callback: Any) -> list[str]:
    view_class = getattr(callback, "cls", None)
    if not (isinstance(view_class, type) and issubclass(view_class, APIView)):
        return []
    allowed = callback.initkwargs.get("http_method_names", view_class.http_method_names)
    actions = getattr(callback, "actions", None) or {method: method for method in _METHODS}
    return [
        method
        for method in _METHODS
        if method in allowed and getattr(view_class, actions.get(method, ""), None)
    ]
