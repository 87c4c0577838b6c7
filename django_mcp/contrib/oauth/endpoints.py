"""Which URLs are endpoints with OAuth on."""

from contextlib import suppress
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from django.urls import Resolver404, URLResolver, get_resolver, get_script_prefix, get_urlconf
from django.utils.encoding import escape_uri_path
from msgspec import Struct

from django_mcp.contrib.oauth.options import OAuthOptions, read_options
from django_mcp.contrib.oauth.resource import canonical
from django_mcp.routes.paths import PathTemplate
from django_mcp.routes.walker import walk
from django_mcp.server import Server, default_server
from django_mcp.transports.http.mounts import server_of


class Endpoint(Struct, frozen=True):
    #: From the root of the host, so with the script prefix, and not percent-encoded.
    path: str
    server: Server

    @property
    def oauth(self) -> OAuthOptions:
        return read_options(self.server.options.oauth)

    def url(self, origin: str) -> str:
        return origin + escape_uri_path(self.path)


def endpoint_at(path: str) -> Endpoint | None:
    """Look a path up, with or without its trailing slash. The result keeps the given spelling."""
    prefix, bare = get_script_prefix(), path.removesuffix("/")
    # Resolving a well-known address comes back here, so one within another would multiply.
    if not f"{bare}/".startswith(prefix) or "/.well-known/" in path:
        return None
    inner = bare[len(prefix) - 1 :]
    for spelling in (inner, f"{inner}/"):
        with suppress(Resolver404):
            if server := oauth_server_of(get_resolver(get_urlconf()).resolve(spelling).func):
                return Endpoint(path, server)
    return None


def endpoint_named(resource: str, origin: str) -> Endpoint | None:
    """Return the endpoint on this origin that a client's ``resource`` parameter means."""
    try:
        url = canonical(resource)
    except ValueError:
        return None
    if not f"{url}/".startswith(f"{origin}/"):
        return None
    return endpoint_at(unquote(url.removeprefix(origin)))


def default_endpoint() -> Endpoint | None:
    """Return the endpoint that a client means when it names none, unless that would be a guess."""
    found = [
        (template, server)
        for callback, template in site_map()
        if (server := oauth_server_of(callback))
    ]
    found = [pair for pair in found if pair[1] is default_server()] or found
    if any(template.parameters for template, _ in found):
        return None
    paths = {public_path(template) for template, _ in found}
    if len({path.removesuffix("/") for path in paths}) != 1:
        return None
    return Endpoint(min(paths), found[0][1])


def oauth_server_of(callback: Any) -> Server | None:
    server = server_of(callback)
    return server if server and server.options.oauth else None


def public_path(template: PathTemplate) -> str:
    return get_script_prefix() + template.fill({})[1:]


def site_map() -> list[tuple[Any, PathTemplate]]:
    """List every view of the active URLconf with its path, in order."""
    return _site_map(get_resolver(get_urlconf()))


@lru_cache(maxsize=8)
def _site_map(resolver: URLResolver) -> list[tuple[Any, PathTemplate]]:
    return [(callback, PathTemplate(patterns)) for callback, patterns, _ in walk(resolver)]
