"""Client ID metadata documents, as real clients write them."""

from typing import Any

from oauth2_provider.cimd import SafeMetadataFetcher

from django_mcp.contrib.oauth.toolkit.validator import GRANT_TYPES


class DocumentFetcher(SafeMetadataFetcher):  # type: ignore[misc]
    """Keeps what we can grant of all that a client offers. The toolkit would refuse the client.

    VS Code and claude.ai list further grant types, and ChatGPT prefers ``private_key_jwt``.
    """

    def fetch(self, client_id: str) -> tuple[dict[str, Any], int]:
        document, max_age = super().fetch(client_id)
        if isinstance(grants := document.get("grant_types"), list):
            document["grant_types"] = [grant for grant in GRANT_TYPES if grant in grants]
        methods = document.get("token_endpoint_auth_methods_supported")
        if isinstance(methods, list) and "none" in methods:
            document["token_endpoint_auth_method"] = "none"
        return document, max_age
