"""Settings for django-oauth-toolkit that suit MCP clients."""

from typing import Any

READ_SCOPE = "mcp:read"
WRITE_SCOPE = "mcp:write"
MCP_SCOPES = {
    READ_SCOPE: "Read the data that you can see",
    WRITE_SCOPE: "Create, change and delete data as you",
}
#: The classes that keep a token to its endpoint. A project's own must inherit from them.
TOOLKIT_CLASSES = {
    "OAUTH2_VALIDATOR_CLASS": "django_mcp.contrib.oauth.toolkit.validator.Validator",
    "OAUTH2_BACKEND_CLASS": "django_mcp.contrib.oauth.toolkit.backend.Backend",
}
# The toolkit's own default, which cannot be imported while the settings load.
_STOCK_SCOPES = {"read": "Reading scope", "write": "Writing scope"}


def provider_settings(**overrides: Any) -> dict[str, Any]:
    """Return a value for ``OAUTH2_PROVIDER``. ``SCOPES`` is added to; other keys replace ours."""
    return {
        **TOOLKIT_CLASSES,
        "DCR_ENABLED": True,
        "DCR_REGISTRATION_PERMISSION_CLASSES": [
            "django_mcp.contrib.oauth.toolkit.registration.OpenRegistration"
        ],
        "CIMD_ENABLED": True,
        "CIMD_METADATA_FETCHER": "django_mcp.contrib.oauth.toolkit.documents.DocumentFetcher",
        "ALLOWED_REDIRECT_URI_SCHEMES": ["http", "https", "cursor"],
        # Desktop clients listen on whichever port of localhost is free.
        "ALLOW_LOCALHOST_LOOPBACK": True,
        "OAUTH2_TOKEN_ENDPOINT_AUTH_METHODS_SUPPORTED": [
            "none",
            "client_secret_post",
            "client_secret_basic",
        ],
        **overrides,
        "SCOPES": {**MCP_SCOPES, **overrides.get("SCOPES", _STOCK_SCOPES)},
    }
