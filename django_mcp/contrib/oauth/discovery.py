"""The documents under /.well-known/ that lead a client from the endpoint to a sign-in page."""

from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import ResolverMatch, URLPattern
from django.utils.encoding import escape_uri_path
from django.views.decorators.http import require_http_methods

from django_mcp.contrib.oauth.endpoints import (
    Endpoint,
    default_endpoint,
    endpoint_at,
    oauth_server_of,
    public_path,
    site_map,
)
from django_mcp.contrib.oauth.options import read_options
from django_mcp.contrib.oauth.resource import origin_of
from django_mcp.routes.paths import PathTemplate

RESOURCE_METADATA = "oauth-protected-resource"
SERVER_METADATA = "oauth-authorization-server"
OPENID_METADATA = "openid-configuration"

Document = Callable[[HttpRequest], dict[str, Any]]


class WellKnownPattern(URLPattern):
    """Matches only where we have a document, and leaves other addresses to the project."""

    def resolve(self, path: str) -> ResolverMatch | None:
        match = super().resolve(path)
        if match and (document := _find_document(**match.kwargs)):
            match.kwargs = {"document": document}
            return match
        return None


@login_not_required
@require_http_methods(["GET", "HEAD", "OPTIONS"])
def well_known(request: HttpRequest, document: Document, **kwargs: Any) -> HttpResponse:
    # Clients that run in a browser read these from their own origin.
    headers = {"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "*"}
    return JsonResponse(document(request), headers=headers)


def base_path() -> str | None:
    """Return the path that holds our /.well-known/, without its last slash, if it is mounted."""
    mounts = [PathTemplate(path.patterns[:-1]) for view, path in site_map() if view is well_known]
    paths = [public_path(mount) for mount in mounts if not mount.parameters]
    return min(paths, key=len).removesuffix("/") if paths else None


def resource_metadata_url(request: HttpRequest) -> str:
    """Return where the endpoint is described, in the spelling that this request used."""
    path = f"{base_path() or ''}/.well-known/{RESOURCE_METADATA}{request.path}"
    return origin_of(request) + escape_uri_path(path)


def issuer_of(request: HttpRequest) -> str:
    return _fixed_issuer() or origin_of(request) + escape_uri_path(base_path() or "")


def _fixed_issuer() -> str:
    return str(getattr(settings, "OAUTH2_PROVIDER", {}).get("OIDC_ISS_ENDPOINT", ""))


def _find_document(name: str, path: str = "") -> Document | None:
    if path in ("", "/") and _project_publishes(name):
        return None
    if name == RESOURCE_METADATA:
        endpoint = endpoint_at(path) or (None if path.strip("/") else default_endpoint())
        return partial(_resource_metadata, endpoint) if endpoint else None
    # Clients append the issuer's path. Those that know no resource metadata append the endpoint's.
    issuer_path = urlsplit(_fixed_issuer()).path.removesuffix("/") or base_path()
    is_ours = path.removesuffix("/") in ("", issuer_path) or endpoint_at(path)
    return _server_metadata if is_ours and _toolkit_is_used() else None


def _project_publishes(name: str) -> bool:
    """Whether the project has a view of its own at this address, which its clients rely on."""
    address = f"{base_path()}/.well-known/{name}"
    return any(
        public_path(template).removesuffix("/") == address
        for callback, template in site_map()
        if callback is not well_known and name in template.source and not template.parameters
    )


def _toolkit_is_used() -> bool:
    servers = filter(None, (oauth_server_of(callback) for callback, _ in site_map()))
    return any(read_options(server.options.oauth).uses_toolkit for server in servers)


def _resource_metadata(endpoint: Endpoint, request: HttpRequest) -> dict[str, Any]:
    oauth, options = endpoint.oauth, endpoint.server.options
    scopes = [oauth.read_scope] if options.read_only else [oauth.read_scope, oauth.write_scope]
    return {
        # Clients compare it with the URL that they were given, slash and all.
        "resource": endpoint.url(origin_of(request)),
        "resource_name": options.name,
        "authorization_servers": oauth.authorization_servers or [issuer_of(request)],
        "scopes_supported": list(dict.fromkeys([*scopes, *oauth.initial_scopes])),
        "bearer_methods_supported": ["header"],
    }


def _server_metadata(request: HttpRequest) -> dict[str, Any]:
    from django_mcp.contrib.oauth.toolkit.metadata import server_metadata

    return server_metadata(request, issuer_of(request))
