"""Why a route is not offered to agents. One check serves listing and every way of calling."""

import logging
import re
from functools import lru_cache
from typing import get_args

from django_mcp.marks import Method
from django_mcp.routes.marking import Marking
from django_mcp.routes.route import Route
from django_mcp.schema.annotations import has_no_schema, is_annotated
from django_mcp.schema.describer import Describer

logger = logging.getLogger("django_mcp")

HIDDEN_BY_HOOK = "a preprocessing hook of drf-spectacular removes it"

# Words run together count too ("authtoken", "passwordreset"), but not "tokenize" or "secretary".
_CREDENTIALS = re.compile(
    r"token(?!i[sz])|secret(?!ar|e|i)|passw(or)?d|passphrase|credential|jwt"
    r"|(api|access|private)[-_/]?key|((?<![a-z])(log|sign)[-_]?in|login)s?(?![a-z])"
    r"|passkey|webauthn|magic[-_]?link|impersonat|two[-_]?factor|(recovery|backup)[-_]?code"
    r"|(?<![a-z0-9])([th]?otp|[2mt]fa)(?![a-z])|/keys?(/|$)"
)
# Whoever can read an invitation may be able to accept it.
_INVITATIONS = re.compile(r"invit(e|ation)s?(?![a-z])|invite(link|code|url)")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NEVER = {
    "rest_framework.routers.APIRootView": "the API root",
    "rest_framework.authtoken.views.ObtainAuthToken": "it issues tokens",
    "rest_framework.schemas.views.SchemaView": "it serves the API's schema",
    "drf_spectacular.": "it serves the API's schema",
    "django_mcp.": "it belongs to the MCP endpoint",
}


def why_no_tool(route: Route, marking: Marking, expose: str, describer: Describer) -> str | None:
    """Give the first reason, trying the cheapest first. The settings may narrow what is left."""
    return (
        why_never(route)
        or _why_not_chosen(route, marking, expose)
        or why_unfit(route)
        or _why_not_in_schema(route, describer)
        or _why_withheld(route, marking)
    )


def why_never(route: Route) -> str | None:
    """Say why a route can be nothing at all: no tool, no resource and no prompt."""
    if route.is_suffix_twin:
        return "a format-suffix twin"
    if reason := _why_never_view(route.view_class):
        return reason
    return "an earlier, identical URL pattern takes its requests" if route.shadowed else None


def why_unfit(route: Route) -> str | None:
    """Go on from ``why_never``, with what takes longer to find out."""
    if not route.template.can_be_filled:
        return "its regular expression cannot be filled in; give each alternative its own pattern"
    if route.versioning.other_version is not None:
        return f"it serves API version {route.versioning.other_version}; see API_VERSION"
    return None


def _why_not_chosen(route: Route, marking: Marking, expose: str) -> str | None:
    if marking.mark.exclude:
        return "describe_route(exclude=True)"
    if marking.left_out:
        return "not among the actions or methods of its describe_route"
    if marking.described:
        return None
    if marking.readables:
        return "it is marked only as a resource or a prompt"
    if expose == "described":
        return "no @describe_route"
    if expose == "annotated" and not is_annotated(route):
        return "neither @describe_route nor @extend_schema"
    return None


def _why_not_in_schema(route: Route, describer: Describer) -> str | None:
    if has_no_schema(route):
        return "schema = None"
    if route in describer.hidden:
        return HIDDEN_BY_HOOK
    try:
        return "extend_schema(exclude=True)" if describer.declarations(route).excluded else None
    except Exception as error:
        logger.warning("%s has no tool: it cannot be inspected.", route, exc_info=True)
        return f"inspecting {route.view_name} raised {error!r}"


def _why_withheld(route: Route, marking: Marking) -> str | None:
    # Otherwise a read-only grant could fetch a full one.
    if not marking.described and route.method in _methods_with_credentials(route.path):
        return "its path speaks of credentials; only @describe_route exposes it"
    return None


# These two are asked the same again and again, for each method of a view.
@lru_cache(maxsize=8)
def _methods_with_credentials(path: str) -> tuple[str, ...]:
    path = _WORD_START.sub("-", path).lower()
    if _CREDENTIALS.search(path):
        return get_args(Method)
    return ("GET",) if _INVITATIONS.search(path) else ()


@lru_cache(maxsize=8)
def _why_never_view(view_class: type) -> str | None:
    # By name, as importing the token view needs its app to be installed.
    for cls in view_class.__mro__:
        name = f"{cls.__module__}.{cls.__name__}"
        if name.startswith(tuple(_NEVER)):
            return next(why for start, why in _NEVER.items() if name.startswith(start))
    return None
