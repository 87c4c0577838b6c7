"""Why a route is not offered to agents. One check serves listing and every way of calling."""

import re
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase
from functools import lru_cache

from rest_framework.settings import api_settings

from django_mcp.conf import Options
from django_mcp.routes.marking import Marking
from django_mcp.routes.route import Route
from django_mcp.schema.annotations import is_annotated

_CREDENTIALS = re.compile(
    r"(token|passw(or)?d|secret|api[-_/]?key|credential|jwt|(?<![a-z])(log|sign)[-_]?in)s?(?![a-z])"
)
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NEVER = {
    "rest_framework.routers.APIRootView": "the API root",
    "rest_framework.authtoken.views.ObtainAuthToken": "it issues tokens",
    "drf_spectacular.": "it serves the API's schema",
    "django_mcp.": "it belongs to the MCP endpoint",
}


def why_unreachable(route: Route) -> str | None:
    """Say why a route can be nothing at all: no tool, no resource and no prompt."""
    suffix = api_settings.FORMAT_SUFFIX_KWARG
    source = route.template.source
    if "<drf_format_suffix" in source or rf"\.(?P<{suffix}>" in source:
        return "a format-suffix twin"
    if reason := _never(route.view_class):
        return reason
    if route.shadowed:
        return "an earlier, identical URL pattern takes its requests"
    return None


def why_unfit(route: Route) -> str | None:
    """Go on from ``why_unreachable``, with what takes longer to find out."""
    if not route.template.can_be_filled:
        return "its regular expression cannot be filled in; give each alternative its own pattern"
    if route.versioning.other_version is not None:
        return f"it serves API version {route.versioning.other_version}; see API_VERSION"
    return None


def why_not_chosen(route: Route, marking: Marking, serves_other: bool, expose: str) -> str | None:
    """Say why the decorators and ``EXPOSE`` make no tool of a route."""
    if marking.mark.exclude:
        return "describe_route(exclude=True)"
    if marking.left_out:
        return "not among the actions or methods of its describe_route"
    if serves_other and not marking.described:
        return "it is marked only as a resource or a prompt"
    if not marking.described:
        if expose == "described":
            return "no @describe_route"
        if expose == "annotated" and not is_annotated(route):
            return "neither @describe_route nor @extend_schema"
        if _CREDENTIALS.search(_WORD_START.sub("-", route.path).lower()):
            return "its path speaks of credentials; only @describe_route exposes it"
    if route.callback.initkwargs.get("schema", True) is None or _has_no_schema(route.view_class):
        return "schema = None"
    return None


def _has_no_schema(view_class: type) -> bool:
    # Not through getattr(): DRF's descriptor would build a schema object each time.
    return next(vars(cls)["schema"] for cls in view_class.__mro__ if "schema" in vars(cls)) is None


@lru_cache(maxsize=8)
def _never(view_class: type) -> str | None:
    # By name, as importing the token view needs its app to be installed.
    lineage = [f"{cls.__module__}.{cls.__name__}" for cls in view_class.__mro__]
    return next(
        (why for start, why in _NEVER.items() if any(name.startswith(start) for name in lineage)),
        None,
    )


class Patterns:
    """``INCLUDE`` and ``EXCLUDE``, with a record of the patterns that have matched nothing."""

    def __init__(self, options: Options) -> None:
        self._include, self._exclude = options.include, options.exclude
        self.unmatched = {*(options.include or ()), *options.exclude}

    def why_narrowed(
        self, route: Route, name: str, tags: Callable[[], Iterable[str]]
    ) -> str | None:
        if self._include is None and not self._exclude:
            return None
        included = [p for p in self._include or () if _matches(p, route, name, tags)]
        excluded = [p for p in self._exclude if _matches(p, route, name, tags)]
        self.unmatched.difference_update(included, excluded)
        if excluded:
            return f"EXCLUDE has {excluded[0]!r}"
        return None if included or self._include is None else "no pattern in INCLUDE matches it"


def _matches(pattern: str, route: Route, name: str, tags: Callable[[], Iterable[str]]) -> bool:
    if pattern.startswith("tag:"):
        return any(fnmatchcase(tag, pattern.removeprefix("tag:")) for tag in tags())
    return any(fnmatchcase(text, pattern) for text in (route.path, route.template.text, name))
