"""The guard for the toolkit's tokens, and the scopes that its permission classes ask for."""

from collections.abc import Iterable, Iterator
from functools import partial
from types import SimpleNamespace
from typing import Any

from oauth2_provider.contrib import rest_framework as toolkit
from oauth2_provider.models import AbstractAccessToken, AbstractIDToken
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from django_mcp.catalog.rules import has_stock_hooks
from django_mcp.contrib.oauth.guard import OAuthGuard
from django_mcp.contrib.oauth.resource import get_resource
from django_mcp.contrib.oauth.toolkit.backend import is_for
from django_mcp.contrib.oauth.toolkit.validator import loaded_token
from django_mcp.protocol.codec import JSONObject
from django_mcp.routes.route import Route
from django_mcp.tools.calls.exchange import Exchange, Job
from django_mcp.transports.http.deferral import is_reached_unchanged

_SCOPE_READERS = {
    toolkit.TokenHasScope: toolkit.TokenHasScope,
    toolkit.TokenHasReadWriteScope: toolkit.TokenHasReadWriteScope,
    toolkit.TokenHasResourceScope: toolkit.TokenHasResourceScope,
    toolkit.IsAuthenticatedOrTokenHasScope: toolkit.TokenHasScope,
}


class ToolkitGuard(OAuthGuard):
    def escort(self, exchange: Exchange, job: Job) -> Job:
        # Code of the project's on the way to the view may choose another database.
        if self.granted and job.route and is_reached_unchanged(job.route):
            return job.with_run(partial(_run_with, self.admitted.auth, job))
        return super().escort(exchange, job)

    def scopes_of(self, request: Request) -> list[str] | None:
        token: Any = request.auth
        if not isinstance(token, AbstractAccessToken | AbstractIDToken):
            return None
        # A project's own authenticator may have loaded the token without asking our backend.
        if not is_for(token, get_resource(request) or ""):
            raise AuthenticationFailed("The token is not for this endpoint.")
        return list(token.scope.split())

    def view_scopes(self, route: Route, granted: list[str]) -> Iterator[str]:
        classes = route.setting("permission_classes")
        # Any other view may choose its permissions or its scopes at run time.
        if not isinstance(classes, list | tuple) or not has_stock_hooks(route):
            return
        for permission in classes:
            if permission is toolkit.TokenMatchesOASRequirements:
                yield from _best_alternative(route, granted)
            elif isinstance(permission, type) and permission in _SCOPE_READERS:
                yield from _required(route, _SCOPE_READERS[permission]())


def _run_with(token: Any, job: Job) -> JSONObject:
    before = loaded_token.set(token)
    try:
        return job.run()
    finally:
        loaded_token.reset(before)


def _required(route: Route, permission: Any) -> Iterable[str]:
    scopes = route.setting("required_scopes") or []
    if not isinstance(scopes, list | tuple):
        return ()
    request = SimpleNamespace(method=route.method)
    return list(permission.get_scopes(request, SimpleNamespace(required_scopes=list(scopes))))


def _best_alternative(route: Route, granted: list[str]) -> Iterable[str]:
    by_method = route.setting("required_alternate_scopes")
    alternatives = by_method.get(route.method, ()) if isinstance(by_method, dict) else ()
    return min(alternatives, key=lambda scopes: len(set(scopes) - set(granted)), default=())
