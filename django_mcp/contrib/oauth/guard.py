"""What OAuth adds to one request at the endpoint: an audience, scopes and challenges."""

import re

from django.http import HttpRequest
from django.utils.encoding import escape_uri_path
from rest_framework import exceptions
from rest_framework.authentication import SessionAuthentication
from rest_framework.request import Request

from django_mcp.conf import Options
from django_mcp.contrib.oauth.discovery import resource_metadata_url
from django_mcp.contrib.oauth.options import OAuthOptions, read_options
from django_mcp.contrib.oauth.resource import RESOURCE_KEY, canonical, origin_of
from django_mcp.contrib.oauth.tokens import OutsideTokens, Tokens, has_bearer_token
from django_mcp.contrib.oauth.toolkit.installation import require_toolkit
from django_mcp.tools.exchange import Job
from django_mcp.transports.http.guard import Guard

_UNQUOTABLE = re.compile(r"[^ !#-\[\]-~]")


class InsufficientScope(exceptions.PermissionDenied):
    def __init__(self, missing: list[str], granted: list[str]) -> None:
        super().__init__(f"The token lacks the scope {', '.join(missing)}.")
        # All of them: some clients ask for just what the challenge names.
        self.scopes = [*granted, *missing]


class OAuthGuard(Guard):
    #: The scopes of the caller's token. Other kinds of credential are not held to any.
    granted: list[str] | None = None

    def __init__(self, request: HttpRequest, options: Options) -> None:
        self.request = request
        self.oauth = read_options(options.oauth)
        self.tokens = _tokens_for(self.oauth)
        request.META[RESOURCE_KEY] = canonical(origin_of(request) + escape_uri_path(request.path))

    def admit(self, request: Request) -> None:
        authenticator = request.successful_authenticator
        # Token middleware may have signed the caller in, with no thought for audience or scope.
        if has_bearer_token(request) and isinstance(authenticator, SessionAuthentication | None):
            raise exceptions.AuthenticationFailed(
                "The token is unknown, expired, revoked or not for this endpoint."
            )
        self.granted = self.tokens.scopes_of(request)
        if self.granted is not None and not getattr(request.user, "is_active", True):
            raise exceptions.AuthenticationFailed("The token's user is not active.")

    def permit(self, job: Job) -> None:
        if self.granted is None:
            return
        # Whoever may write may read: a write answers with what it wrote.
        reads_only = not job.writes and self.oauth.write_scope not in self.granted
        needed = [self.oauth.read_scope if reads_only else self.oauth.write_scope]
        if job.route is not None:
            needed += self.tokens.view_scopes(job.route, self.granted)
        if missing := [scope for scope in needed if scope not in self.granted]:
            raise InsufficientScope(missing, self.granted)

    def challenge(self, error: exceptions.APIException) -> str | None:
        scopes = self.oauth.initial_scopes or [self.oauth.read_scope]
        if isinstance(error, InsufficientScope):
            code, scopes = 'error="insufficient_scope", ', error.scopes
        elif error.status_code == 401:
            code = 'error="invalid_token", ' if has_bearer_token(self.request) else ""
        else:
            return None
        scope = " ".join(scope for scope in dict.fromkeys(scopes) if not _UNQUOTABLE.search(scope))
        metadata = resource_metadata_url(self.request)
        return f'Bearer {code}scope="{scope}", resource_metadata="{metadata}"'


def _tokens_for(oauth: OAuthOptions) -> Tokens:
    if not oauth.uses_toolkit:
        return OutsideTokens(oauth)
    require_toolkit()
    from django_mcp.contrib.oauth.toolkit.tokens import ToolkitTokens

    return ToolkitTokens()
