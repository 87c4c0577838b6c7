"""Which grants are for MCP, and the one endpoint that each is for."""

from collections.abc import Iterable, Sequence
from typing import Any

from oauthlib.oauth2.rfc6749.errors import CustomOAuth2Error

from django_mcp.contrib.oauth.endpoints import Endpoint, default_endpoint, endpoint_named
from django_mcp.contrib.oauth.provider import MCP_SCOPES
from django_mcp.contrib.oauth.resource import canonical

#: Among the headers that oauthlib is given, which have no other word of scheme or proxy.
ORIGIN_KEY = "django_mcp.origin"


def is_self_registered(client: Any) -> bool:
    return getattr(client, "registration_source", None) in ("dcr", "cimd")


def is_confined(client: Any, scopes: Iterable[str]) -> bool:
    """Whether a token must stay off the REST API, whatever audience it was asked for.

    Anyone can register a client, and the API's views know nothing of our scopes.
    """
    return is_self_registered(client) or not MCP_SCOPES.keys().isdisjoint(scopes)


def is_for_mcp(client: Any, scopes: Iterable[str], resources: Sequence[str], origin: str) -> bool:
    return is_confined(client, scopes) or any(endpoint_named(url, origin) for url in resources)


def audience_for(resources: Sequence[str], request: Any) -> str:
    """Return the URL of the one endpoint that an oauthlib request names, or of the default one."""
    origin = request.headers[ORIGIN_KEY]
    endpoints = [endpoint_named(url, origin) for url in resources] or [default_endpoint()]
    urls = {_url_of(endpoint, origin) for endpoint in endpoints}
    if len(urls) == 1 and (url := urls.pop()):
        return url
    raise CustomOAuth2Error(
        error="invalid_target",
        description=f"Give the URL of one MCP endpoint on {origin} as the resource.",
        request=request,
    )


def requested_resources(request: Any) -> list[str]:
    # The consent form's own list, else the parameters: oauthlib keeps only the last of those.
    if isinstance(given := vars(request).get("resource"), list):
        return given
    pairs = [*request.uri_query_params, *(request.decoded_body or ())]
    return [value for key, value in pairs if key == "resource" and value]


def _url_of(endpoint: Endpoint | None, origin: str) -> str | None:
    return canonical(endpoint.url(origin)) if endpoint and endpoint.oauth.uses_toolkit else None
