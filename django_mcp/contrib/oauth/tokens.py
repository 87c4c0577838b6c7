"""What the endpoint needs to know of a token that an authenticator has accepted."""

from collections.abc import Iterable
from typing import Any, Protocol

from rest_framework.request import Request

from django_mcp.contrib.oauth.options import OAuthOptions
from django_mcp.routes.route import Route


class Tokens(Protocol):
    def scopes_of(self, request: Request) -> list[str] | None:
        """Return the scopes of the caller's token, or None for another kind of credential."""

    def view_scopes(self, route: Route, granted: list[str]) -> Iterable[str]:
        """Return the scopes that a view is certain to ask for."""


class OutsideTokens:
    """Tokens of an outside provider, which the project's own authenticator has verified."""

    def __init__(self, options: OAuthOptions) -> None:
        self.authenticator = options.authentication_class

    def scopes_of(self, request: Request) -> list[str] | None:
        if self.authenticator is None:
            is_token = has_bearer_token(request)
        else:
            is_token = isinstance(request.successful_authenticator, self.authenticator)
        if not is_token:
            return None
        scopes = _claim(request.auth, "scope") or _claim(request.auth, "scp") or ()
        return scopes.split() if isinstance(scopes, str) else list(scopes)

    def view_scopes(self, route: Route, granted: list[str]) -> Iterable[str]:
        return ()


def has_bearer_token(request: Any) -> bool:
    scheme: list[str] = request.META.get("HTTP_AUTHORIZATION", "").lower().split(maxsplit=1)[:1]
    return scheme == ["bearer"]


def _claim(token: Any, name: str) -> Any:
    return token.get(name) if hasattr(token, "get") else getattr(token, name, None)
