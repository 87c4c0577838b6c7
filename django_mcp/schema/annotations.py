"""Finding ``@extend_schema`` on a route, without importing drf-spectacular."""

from functools import lru_cache
from typing import Any

from django_mcp.routes.route import Route


def made_by_extend_schema(schema_class: type) -> bool:
    # The decorator leaves nothing behind but a local subclass of the view's schema class.
    return schema_class.__qualname__.startswith("extend_schema.<locals>.")


def decides_exclusion(schema_class: type) -> bool:
    """Whether a class of the project's own says which operations its schema leaves out."""
    ours = schema_class.__module__.startswith(("drf_spectacular.", "django_mcp."))
    return "is_excluded" in vars(schema_class) and not ours


def class_of(schema: Any) -> type:
    return schema if isinstance(schema, type) else schema.__class__


def handler_is_annotated(route: Route) -> bool:
    schema = getattr(route.handler, "kwargs", {}).get("schema")
    return schema is not None and any(map(made_by_extend_schema, class_of(schema).__mro__))


def has_no_schema(route: Route) -> bool:
    if "schema" in route.callback.initkwargs:
        return route.callback.initkwargs["schema"] is None
    return _class_has_no_schema(route.view_class)


@lru_cache(maxsize=4096)
def _class_has_no_schema(view_class: type) -> bool:
    # Not through getattr(): DRF's descriptor would build a schema object each time.
    lineage = map(vars, view_class.__mro__)
    return next(namespace["schema"] for namespace in lineage if "schema" in namespace) is None


def is_annotated(route: Route) -> bool:
    """Whether ``@extend_schema`` is on the handler or on its very class, not a base class."""
    own_schema = route.view_class.__dict__.get("schema")
    return handler_is_annotated(route) or made_by_extend_schema(class_of(own_schema))
