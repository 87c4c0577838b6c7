"""When the endpoint may leave authentication to the view, and so spare a call the second check.

Only where the view is certain to refuse whomever the endpoint would: both hand this very
Authorization header to the same, known authenticator, and both then ask for IsAuthenticated.
Whenever the view has not vouched for the caller, the endpoint checks before it answers.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from rest_framework.authentication import SessionAuthentication
from rest_framework.permissions import IsAuthenticated
from rest_framework.views import APIView
from rest_framework.viewsets import ViewSetMixin

from django_mcp.conf import Options
from django_mcp.routes.route import Route

# These judge the header alone, whatever the URL, and never pass on one of their own scheme.
_HEADER_ONLY = {
    ("rest_framework.authentication", "TokenAuthentication.authenticate"),
    ("rest_framework.authentication", "BasicAuthentication.authenticate"),
    ("rest_framework_simplejwt.authentication", "JWTAuthentication.authenticate"),
    ("knox.auth", "TokenAuthentication.authenticate"),
}
_HOOKS = (
    *("__init__", "setup", "dispatch", "initial", "initialize_request", "get_authenticators"),
    *("perform_authentication", "get_permissions", "check_permissions", "permission_denied"),
)


def may_defer(request: HttpRequest, options: Options) -> bool:
    """Whether the endpoint's own policy, and these credentials, allow it for some view."""
    if options.permission_classes != (IsAuthenticated,) or "HTTP_COOKIE" in request.META:
        return False
    if options.throttle_classes or options.oauth or options.headers is not None:
        return False
    authenticator = _first_to_judge(options.authentication_classes)
    if authenticator is None or hasattr(request, "_force_auth_user"):
        return False
    scheme = (authenticator().authenticate_header(request) or "").partition(" ")[0]
    return bool(request.META.get("HTTP_AUTHORIZATION", "").startswith(f"{scheme} "))


@lru_cache(maxsize=4096)
def view_stands_guard(route: Route, endpoint_classes: tuple[Any, ...]) -> bool:
    """Whether a route's view is at least as strict as an endpoint that ``may_defer``."""
    own = tuple(route.setting("authentication_classes"))
    return (
        all(_is_stock(route, hook) for hook in _HOOKS)
        and isinstance(permissions := route.setting("permission_classes"), list | tuple)
        # First, so that no other permission's code runs for a stranger.
        and list(permissions[:1]) == [IsAuthenticated]
        and set(own) <= set(endpoint_classes)
        and _first_to_judge(own) is _first_to_judge(endpoint_classes)
    )


def _first_to_judge(classes: Sequence[Any]) -> Any:
    for authenticator in classes:
        # With no cookie it passes, unless some middleware signs people in by other means.
        if authenticator is SessionAuthentication and _has_only_stock_middleware():
            continue
        method = authenticator.authenticate
        return authenticator if (method.__module__, method.__qualname__) in _HEADER_ONLY else None
    return None


def _has_only_stock_middleware() -> bool:
    return all(
        path.startswith("django.") and "RemoteUser" not in path for path in settings.MIDDLEWARE
    )


def _is_stock(route: Route, hook: str) -> bool:
    return route.setting(hook) in (getattr(APIView, hook), vars(ViewSetMixin).get(hook))
