"""What OAuth adds to one request at the endpoint: an audience, scopes and challenges."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Any

from django.http import HttpRequest
from django.utils.encoding import escape_uri_path
from rest_framework import exceptions
from rest_framework.authentication import SessionAuthentication
from rest_framework.request import Request

from django_mcp.contrib.oauth.discovery import resource_metadata_url
from django_mcp.contrib.oauth.options import OAuthOptions
from django_mcp.contrib.oauth.resource import RESOURCE_KEY, canonical, origin_of
from django_mcp.dispatch.caller import Caller
from django_mcp.protocol.codec import JSONObject
from django_mcp.routes.route import Route
from django_mcp.tools.calls.exchange import Exchange, Job
from django_mcp.transports.http.guard import Guard

_UNQUOTABLE = re.compile(r"[^ !#-\[\]-~]")


class InsufficientScope(exceptions.PermissionDenied):
    def __init__(self, missing: list[str], granted: list[str]) -> None:
        super().__init__(f"The token lacks the scope {', '.join(missing)}.")
        # All of them: some clients ask for just what the challenge names.
        self.scopes = [*granted, *missing]


class OAuthGuard(Guard):
    """For an outside provider's tokens, which the project's own authenticator verifies."""

    #: The scopes of the caller's token. Other kinds of credential are not held to any.
    granted: list[str] | None = None
    admitted: Request

    def __init__(self, request: HttpRequest, oauth: OAuthOptions) -> None:
        self.request, self.oauth = request, oauth
        scheme = request.META.get("HTTP_AUTHORIZATION", "").lower().split(maxsplit=1)[:1]
        self.has_bearer_token = scheme == ["bearer"]
        request.META[RESOURCE_KEY] = canonical(origin_of(request) + escape_uri_path(request.path))

    def admit(self, request: Request) -> None:
        authenticator = request.successful_authenticator
        # Token middleware may have signed the caller in, with no thought for audience or scope.
        if self.has_bearer_token and isinstance(authenticator, SessionAuthentication | None):
            raise exceptions.AuthenticationFailed(
                "The token is unknown, expired, revoked or not for this endpoint."
            )
        self.admitted, self.granted = request, self.scopes_of(request)
        if self.granted is not None and not is_active(request.user):
            raise exceptions.AuthenticationFailed("The token's user is not active.")

    def permit(self, job: Job) -> None:
        if self.granted is None:
            return
        # Whoever may write may read: a write answers with what it wrote.
        reads_only = not job.writes and self.oauth.write_scope not in self.granted
        needed = [self.oauth.read_scope if reads_only else self.oauth.write_scope]
        if job.route is not None:
            needed += self.view_scopes(job.route, self.granted)
        if missing := [scope for scope in needed if scope not in self.granted]:
            raise InsufficientScope(missing, self.granted)

    def escort(self, exchange: Exchange, job: Job) -> Job:
        if self.granted is None or exchange.message.method != "subscriptions/listen":
            return job

        def listen() -> JSONObject:
            assert exchange.channel is not None, "The transport gives a listener its channel."
            exchange.channel.identify = partial(self._admit_again, exchange.caller)
            return job.run()

        return job.with_run(listen)

    def challenge(self, error: exceptions.APIException) -> str | None:
        scopes = self.oauth.initial_scopes or [self.oauth.read_scope]
        if isinstance(error, InsufficientScope):
            code, scopes = 'error="insufficient_scope", ', error.scopes
        elif error.status_code == 401:
            code = 'error="invalid_token", ' if self.has_bearer_token else ""
        else:
            return None
        scope = " ".join(scope for scope in dict.fromkeys(scopes) if not _UNQUOTABLE.search(scope))
        metadata = resource_metadata_url(self.request)
        return f'Bearer {code}scope="{scope}", resource_metadata="{metadata}"'

    def scopes_of(self, request: Request) -> list[str] | None:
        """Return the scopes of the caller's token, or None for another kind of credential."""
        wanted, used = self.oauth.authentication_class, request.successful_authenticator
        if not (isinstance(used, wanted) if wanted else self.has_bearer_token):
            return None
        scopes = _claim(request.auth, "scope") or _claim(request.auth, "scp") or ()
        return scopes.split() if isinstance(scopes, str) else list(scopes)

    def view_scopes(self, route: Route, granted: list[str]) -> Iterable[str]:
        """Return the scopes that a view is certain to ask for."""
        return ()

    def _admit_again(self, caller: Caller) -> Caller:
        """A stream can outlast its token."""
        authenticator: Any = self.admitted.successful_authenticator
        with suppress(exceptions.AuthenticationFailed):
            if (found := authenticator.authenticate(self.admitted)) and is_active(found[0]):
                return caller
        raise PermissionError("The token is no longer valid.")


def is_active(user: Any) -> bool:
    return bool(getattr(user, "is_active", True))


def _claim(token: Any, name: str) -> Any:
    return token.get(name) if hasattr(token, "get") else getattr(token, name, None)
