"""The one door to drf-spectacular, which is imported only when something must be described."""

import inspect
import posixpath
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cached_property, lru_cache
from typing import Any

from django.conf import settings
from django.utils import translation

from django_mcp.marks import RouteMark
from django_mcp.routes.route import Route
from django_mcp.schema.annotations import (
    class_of,
    decides_exclusion,
    handler_is_annotated,
    has_no_schema,
    made_by_extend_schema,
)
from django_mcp.schema.records import Declarations, Documentation, Operation

# drf-spectacular keeps its warnings, and some views their schema, in shared objects.
_lock = threading.RLock()
_NOTHING_DECLARED = Declarations()


class Describer:
    """Answers questions about the routes of one URLconf, one route at a time."""

    def __init__(self, routes: list[Route]) -> None:
        self._routes = routes
        self._plain_classes: dict[type, bool] = {}
        self._declarations: dict[Route, Declarations] = {}
        self._documentation: dict[Route, Documentation] = {}

    def declarations(self, route: Route) -> Declarations:
        if route not in self._declarations:
            plain = self._is_plain(route)
            self._declarations[route] = _NOTHING_DECLARED if plain else self._declared(route)
        return self._declarations[route]

    def operation_id(self, route: Route) -> str:
        from drf_spectacular.plumbing import camelize_operation

        with self._inspecting(route) as inspector:
            operation = {"operationId": inspector.get_operation_id()}
        if _spectacular().CAMELIZE_NAMES:
            camelize_operation("", operation)
        return str(operation["operationId"])

    def documentation(self, route: Route) -> Documentation:
        """Read a route's summary, description and tags. This generates no schema."""
        if route not in self._documentation:
            with self._inspecting(route) as inspector:
                self._documentation[route] = self._document(route, inspector)
        return self._documentation[route]

    def operation(self, route: Route, mark: RouteMark) -> Operation:
        from django_mcp.schema.inspectors import make_inspector
        from django_mcp.schema.openapi import take_warnings
        from django_mcp.schema.operations import generate_operation

        with self._quietly():
            take_warnings()
            inspector, generator = make_inspector(route, mark, self._path_prefix)
            operation = generate_operation(inspector, generator)
            # It is wanted next, and making an inspector is most of its cost.
            if route not in self._documentation:
                self._documentation[route] = self._document(route, inspector)
            return operation

    @cached_property
    def hidden(self) -> frozenset[Route]:
        """The routes that the project's preprocessing hooks remove from its schema."""
        if not getattr(settings, "SPECTACULAR_SETTINGS", {}).get("PREPROCESSING_HOOKS"):
            return frozenset()
        endpoints = [
            (r.template.text, r.template.source, r.method, r.callback) for r in self._routes
        ]
        for hook in _spectacular().PREPROCESSING_HOOKS:
            endpoints = list(hook(endpoints=endpoints))
        # A hook may rewrite the path, and so the first item tells nothing.
        kept = {(source, method, id(callback)) for _, source, method, callback in endpoints}
        return frozenset(
            r for r in self._routes if (r.template.source, r.method, id(r.callback)) not in kept
        )

    @cached_property
    def _uses(self) -> Counter[int]:
        """How many routes each handler serves."""
        return Counter(
            id(route.handler)
            for route in self._routes
            if not (route.is_suffix_twin or route.shadowed or route.versioning.other_version)
        )

    @cached_property
    def _path_prefix(self) -> str:
        """The prefix that tags and operation ids leave out, worked out as for the whole schema."""
        prefix: str | None = _spectacular().SCHEMA_PATH_PREFIX
        if prefix is None:
            routes = [
                route
                for route in self._routes
                if not (route.is_suffix_twin or has_no_schema(route) or route in self.hidden)
            ]
            several = len({route.view_class for route in routes}) > 1
            paths = {route.template.text for route in routes}
            prefix = re.escape(posixpath.commonpath(list(paths))) if several else "/"
        return "^" + prefix.removeprefix("^")

    def _document(self, route: Route, inspector: Any) -> Documentation:
        from drf_spectacular.plumbing import get_doc

        written = inspector.written_operation()
        summary = _tidy(written.get("summary") or inspector.get_summary())
        description = _tidy(written.get("description") or inspector.get_description())
        declares_text = handler_is_annotated(route) and (
            bool(summary) or description != _tidy(get_doc(route.view_class))
        )
        return Documentation(
            summary=summary,
            description=description,
            tags=tuple(map(str, written.get("tags") or inspector.get_tags() or ())),
            is_own=route.is_function_view or declares_text or bool(get_doc(route.handler)),
            handler_is_reused=route.shares_handler or self._uses[id(route.handler)] > 1,
            deprecated=bool(written.get("deprecated") or inspector.is_deprecated()),
        )

    def _declared(self, route: Route) -> Declarations:
        from django_mcp.schema.inspectors import read_declarations

        with self._quietly():
            return read_declarations(route)

    def _is_plain(self, route: Route) -> bool:
        """Whether nothing can have been declared, which spares most routes an inspector."""
        if "schema" in route.callback.initkwargs or handler_is_annotated(route):
            return False
        if route.view_class not in self._plain_classes:
            from drf_spectacular.extensions import OpenApiViewExtension

            self._plain_classes[route.view_class] = not (
                OpenApiViewExtension.get_match(route.callback)
                or _can_exclude(class_of(route.view_class.schema))
            )
        return self._plain_classes[route.view_class]

    @contextmanager
    def _inspecting(self, route: Route) -> Iterator[Any]:
        from django_mcp.schema.inspectors import make_inspector

        with self._quietly():
            yield make_inspector(route, RouteMark(), self._path_prefix)[0]

    @contextmanager
    def _quietly(self) -> Iterator[None]:
        from drf_spectacular.drainage import GENERATOR_STATS

        # What is cached for every caller must not be in the first caller's language.
        is_default = translation.get_language() == settings.LANGUAGE_CODE
        language = nullcontext() if is_default else translation.override(settings.LANGUAGE_CODE)
        with _lock, GENERATOR_STATS.silence(), language:
            depth = len(GENERATOR_STATS._traces)
            try:
                yield
            finally:
                # An exception leaves its trace behind, to be prefixed to every later warning.
                del GENERATOR_STATS._traces[depth:]


def _tidy(text: Any) -> str:
    """Resolve lazy text, and take out the indentation of the code that it was written in."""
    return inspect.cleandoc(str(text or "")).strip()


@lru_cache(maxsize=8)
def _can_exclude(schema_class: type) -> bool:
    return any(made_by_extend_schema(cls) or decides_exclusion(cls) for cls in schema_class.__mro__)


def _spectacular() -> Any:
    from drf_spectacular.settings import spectacular_settings

    return spectacular_settings
