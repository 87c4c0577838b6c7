"""The authorization server's metadata (RFC 8414)."""

import json
from typing import Any

from django.http import HttpRequest
from oauth2_provider.views import OAuthServerMetadataView

from django_mcp.contrib.oauth.toolkit.validator import GRANT_TYPES


def server_metadata(request: HttpRequest, issuer: str) -> dict[str, Any]:
    """Return the toolkit's document, narrowed to what an MCP client is allowed."""
    return {
        **json.loads(OAuthServerMetadataView().get(request).content),
        "issuer": issuer,
        "response_types_supported": ["code"],
        "grant_types_supported": GRANT_TYPES,
        "code_challenge_methods_supported": ["S256"],
        "authorization_response_iss_parameter_supported": True,
    }
