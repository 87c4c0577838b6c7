"""What the consent page says of an MCP client, beyond what the toolkit's view gives it."""

from typing import Any
from urllib.parse import urlsplit

from oauth2_provider.scopes import get_scopes_backend

from django_mcp.contrib.oauth.endpoints import endpoint_named
from django_mcp.contrib.oauth.toolkit.audience import ORIGIN_KEY, is_self_registered


def describe_consent(request: Any) -> dict[str, Any]:
    """Describe a validated oauthlib request. A name can be made up; the two hosts cannot."""
    client, target = request.client, urlsplit(request.redirect_uri)
    endpoint = endpoint_named(request.resource[0], request.headers[ORIGIN_KEY])
    assert endpoint is not None
    descriptions = get_scopes_backend().get_all_scopes()
    on_the_web = target.scheme in ("http", "https")
    return {
        "site": endpoint.server.options.name,
        "scopes": [(descriptions[scope], scope) for scope in request.scopes],
        "target": _host_of(request.redirect_uri) if on_the_web else f"{target.scheme}://",
        "self_registered": is_self_registered(client),
        "publisher": client.registration_source == "cimd" and _host_of(client.client_id),
    }


def _host_of(url: str) -> str:
    # Escaped, so that no letter of another alphabet passes for a familiar one.
    return (urlsplit(url).hostname or "").encode("ascii", "backslashreplace").decode()
