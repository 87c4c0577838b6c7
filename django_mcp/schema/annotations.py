"""Finding ``@extend_schema`` on a route, without importing drf-spectacular."""

from typing import Any

from django_mcp.routes.route import Route


def made_by_extend_schema(schema_class: type) -> bool:
    # The decorator leaves nothing behind but a local subclass of the view's schema class.
    return schema_class.__qualname__.startswith("extend_schema.<locals>.")


def class_of(schema: Any) -> type:
    return schema if isinstance(schema, type) else schema.__class__


def handler_is_annotated(route: Route) -> bool:
    schema = getattr(route.handler, "kwargs", {}).get("schema")
    return schema is not None and any(map(made_by_extend_schema, class_of(schema).__mro__))


def is_annotated(route: Route) -> bool:
    """Whether ``@extend_schema`` is on the handler or on its very class, not a base class."""
    own_schema = route.view_class.__dict__.get("schema")
    return handler_is_annotated(route) or made_by_extend_schema(class_of(own_schema))
