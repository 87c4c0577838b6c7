"""When the endpoint may leave authentication to the view, and so spare a call the second check.

Only where the view is certain to refuse whomever the endpoint would: both hand this very
Authorization header to the same, known authenticators, both then ask for IsAuthenticated, and
no code of the project's stands between the two. Whatever is not known is checked twice.
Whenever the view has not vouched for the caller, the endpoint checks before it answers.
"""

import inspect
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from django.conf import settings
from django.contrib.auth.signals import user_login_failed
from django.http import HttpRequest
from rest_framework.authentication import BasicAuthentication, SessionAuthentication
from rest_framework.permissions import IsAuthenticated

from django_mcp.catalog.rules import has_stock_hooks
from django_mcp.conf import Options
from django_mcp.routes.route import Route
from django_mcp.tools.calls.audit import is_audited

#: How much a stranger can have parsed. Beside a larger body, a second check costs little.
MAX_DEFERRED_BYTES = 64 * 1024

# These judge a header alone, whatever the URL.
_AUTHENTICATORS = {
    "rest_framework.authentication.BasicAuthentication",
    "rest_framework.authentication.TokenAuthentication",
    "rest_framework_simplejwt.authentication.JWTAuthentication",
}
# These sign nobody in without a cookie, and change neither credentials nor databases.
_MIDDLEWARE = (
    "django.middleware.",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.",
    "django.contrib.sessions.",
    "django.contrib.sites.",
    "corsheaders.",
    "whitenoise.",
)


def may_defer(request: HttpRequest, options: Options) -> bool:
    """Whether the endpoint's own policy, and this request, allow it for some view."""
    if options.permission_classes != (IsAuthenticated,):
        return False
    if options.throttle_classes or options.oauth or options.headers is not None:
        return False
    # An audit trail names the caller even of a call that never reached its view.
    if is_audited():
        return False
    length = request.META.get("CONTENT_LENGTH", "")
    return (
        "HTTP_AUTHORIZATION" in request.META
        and not request.META.get("HTTP_COOKIE")
        and not hasattr(request, "_force_auth_user")
        and length.isdecimal()
        and float(length) <= MAX_DEFERRED_BYTES
    )


@lru_cache(maxsize=4096)
def is_reached_unchanged(route: Route) -> bool:
    """Whether none of the project's code runs between the endpoint and a view's authenticators."""
    known = all(path.startswith(_MIDDLEWARE) for path in settings.MIDDLEWARE)
    return known and has_stock_hooks(route)


@lru_cache(maxsize=4096)
def view_stands_guard(route: Route, endpoint_classes: tuple[Any, ...]) -> bool:
    """Whether a route's view is at least as strict as an endpoint that ``may_defer``."""
    if not is_reached_unchanged(route):
        return False
    permissions = route.setting("permission_classes")
    authenticators = route.setting("authentication_classes")
    # Anything else may be a property, with another value for each request.
    if not (isinstance(permissions, list | tuple) and isinstance(authenticators, list | tuple)):
        return False
    own = _without_sessions(authenticators)
    return (
        # First, so that no other permission's code runs for a stranger.
        list(permissions[:1]) == [IsAuthenticated]
        # In the same order too, as one authenticator can refuse what a later one would take.
        and own == _without_sessions(endpoint_classes)[: len(own)]
        and all(map(_judges_header_alone, own))
    )


def _without_sessions(classes: Iterable[Any]) -> list[Any]:
    # With no cookie, it passes.
    return [each for each in classes if each is not SessionAuthentication]


def _judges_header_alone(authenticator: Any) -> bool:
    # A subclass that only sets attributes, such as the keyword, is as good as its base.
    base = next(filter(_has_methods, getattr(authenticator, "__mro__", ())), object)
    if base is BasicAuthentication and not _passwords_are_plain():
        return False
    return f"{base.__module__}.{base.__qualname__}" in _AUTHENTICATORS


def _has_methods(cls: type) -> bool:
    return any(
        inspect.isroutine(member)
        for name, member in vars(cls).items()
        if not name.startswith("__annotate")
    )


def _passwords_are_plain() -> bool:
    # Another backend may look at the request, and a lockout would count one wrong guess twice.
    backends = list(settings.AUTHENTICATION_BACKENDS)
    return (
        backends == ["django.contrib.auth.backends.ModelBackend"]
        and not user_login_failed.has_listeners()
    )
