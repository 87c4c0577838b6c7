"""Checks of the views behind a server that need no schema."""

from collections.abc import Iterator
from typing import Any

from django.core import checks
from rest_framework.views import APIView

from django_mcp.catalog.catalog import HIDDEN_BY_HOOK, Catalog
from django_mcp.checks.endpoints import admits_anonymous
from django_mcp.checks.wording import some_of
from django_mcp.routes.route import Route
from django_mcp.transports.http.mounts import Mount


def check_reach(
    catalog: Catalog, mount: Mount, by_token: tuple[type, ...]
) -> Iterator[checks.CheckMessage]:
    """``by_token`` holds those of the endpoint's authenticators that take its OAuth tokens."""
    offered = catalog.options.authentication_classes
    stranded = _stranded(catalog, offered)
    for own, names in stranded.items():
        yield checks.Warning(
            f"No caller of {mount.path} can sign in to {some_of(names)}: the endpoint "
            f"authenticates with {_listed(offered)}, and the view with {_listed(own)}.",
            hint="Give the view one of the endpoint's authenticators, add one of the view's to "
            "AUTHENTICATION_CLASSES in DJANGO_MCP, or EXCLUDE the view.",
            id="django_mcp.W003",
        )
    for own, names in _stranded(catalog, by_token).items() if by_token else ():
        if own not in stranded:
            yield checks.Warning(
                f"No OAuth client of {mount.path} can sign in to {some_of(names)}: the view "
                f"authenticates with {_listed(own)}.",
                hint=f"Add {_listed(by_token)} to its authentication_classes, or EXCLUDE it.",
                id="django_mcp.W104",
            )


def check_hidden(catalog: Catalog) -> Iterator[checks.CheckMessage]:
    hidden = [
        str(route)
        for route, reason in catalog.reasons.items()
        if reason == HIDDEN_BY_HOOK and catalog.marking(route).described
    ]
    if hidden:
        yield checks.Warning(
            f"There is no tool for {some_of(hidden)}, despite @describe_route: {HIDDEN_BY_HOOK}.",
            hint="Let it through PREPROCESSING_HOOKS in SPECTACULAR_SETTINGS, or remove the "
            "decorator.",
            id="django_mcp.W004",
        )


def unreadable(error: Exception) -> checks.CheckMessage:
    return checks.Warning(
        f"Finding the MCP server's tools raised {error!r}, so it can answer nothing.",
        hint="Run 'manage.py mcp_manifest' for the traceback.",
        id="django_mcp.W005",
    )


def _stranded(catalog: Catalog, offered: tuple[Any, ...]) -> dict[tuple[Any, ...], list[str]]:
    """Name the views that need a user and would find none, by the authenticators that they have."""
    entries: list[Any] = [*catalog.tools.values(), *catalog.resources.values()]
    stranded: dict[tuple[Any, ...], list[str]] = {}
    for route in (entry.route for entry in (*entries, *catalog.prompts.values())):
        own = route.setting("authentication_classes")
        if isinstance(own, list | tuple) and _is_out_of_reach(route, tuple(own), offered):
            stranded.setdefault(tuple(own), []).append(route.view_name.rpartition(".")[0])
    return stranded


def _is_out_of_reach(route: Route, own: tuple[Any, ...], offered: tuple[Any, ...]) -> bool:
    if route.setting("get_authenticators") is not APIView.get_authenticators:
        return False
    if any(_are_akin(one, other) for one in own for other in offered):
        return False
    # An endpoint that is open and checks no credentials passes any kind on.
    if own and not offered:
        return False
    verdict = admits_anonymous(route)
    # With no authenticators, a permission of the project's own may be reading a key itself.
    return verdict is False or (verdict is None and bool(own))


def _are_akin(one: Any, other: Any) -> bool:
    """Whether they may well take the same credentials. Of a factory, nothing is known."""
    if not (isinstance(one, type) and isinstance(other, type)):
        return True
    return issubclass(one, other) or issubclass(other, one)


def _listed(classes: tuple[Any, ...]) -> str:
    return " or ".join(getattr(each, "__name__", repr(each)) for each in classes) or "nothing"
