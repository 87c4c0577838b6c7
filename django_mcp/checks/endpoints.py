"""Checks of where an endpoint is mounted, and of whom it lets in."""

from collections.abc import Iterator

from django.core import checks
from rest_framework.views import APIView

from django_mcp.catalog.rules import judge, rule_of
from django_mcp.routes.route import Route
from django_mcp.transports.http.mounts import Mount


def check(mount: Mount) -> Iterator[checks.CheckMessage]:
    if mount.path.removesuffix("/").endswith("/mcp/mcp"):
        yield checks.Warning(
            f"The MCP endpoint is at {mount.path}, with 'mcp/' twice.",
            hint="django_mcp.urls has its own 'mcp/'. Write path('', include('django_mcp.urls')).",
            id="django_mcp.W001",
        )
    if admits_anonymous(_as_route(mount)):
        yield checks.Warning(
            f"The MCP endpoint at {mount.path} is open to anonymous callers, who can list its "
            "tools and call whichever views allow them.",
            hint="Leave PERMISSION_CLASSES out to require authentication. If it is meant to be "
            "public, add this id to SILENCED_SYSTEM_CHECKS.",
            id="django_mcp.W002",
        )


def admits_anonymous(route: Route) -> bool | None:
    """Return None where only a real request could tell."""
    return judge(rule_of(route), frozenset())


def _as_route(mount: Mount) -> Route:
    """Return a plain view with the endpoint's permissions, to be judged as any other is."""
    return Route(
        method="POST",
        action="post",
        callback=APIView.as_view(permission_classes=mount.server.options.permission_classes),
        view_class=APIView,
        template=mount.template,
        namespaces=(),
        kwargs={},
        api_version=None,
        shadowed=False,
        is_suffix_twin=False,
    )
