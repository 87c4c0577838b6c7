"""The rules under which tokens for MCP are issued. Other grants go on as the toolkit has them."""

from contextvars import ContextVar
from hashlib import sha256
from typing import Any
from urllib.parse import urlsplit

from oauth2_provider.models import get_grant_model
from oauth2_provider.oauth2_validators import OAuth2Validator
from oauthlib.oauth2.rfc6749 import errors
from oauthlib.oauth2.rfc6749.utils import scope_to_list

from django_mcp.contrib.oauth.guard import is_active
from django_mcp.contrib.oauth.provider import MCP_SCOPES, READ_SCOPE
from django_mcp.contrib.oauth.toolkit.audience import (
    ORIGIN_KEY,
    audience_for,
    is_for_mcp,
    is_self_registered,
    requested_resources,
)

GRANT_TYPES = ("authorization_code", "refresh_token")
_LOOPBACK = ("localhost", "127.0.0.1", "::1")

#: The token that the endpoint has just loaded, while its call is on the way to the view.
loaded_token: ContextVar[Any] = ContextVar("loaded_token", default=None)


class Validator(OAuth2Validator):  # type: ignore[misc]
    def validate_grant_type(
        self, client_id: str, grant_type: str, client: Any, request: Any, *args: Any, **kwargs: Any
    ) -> bool:
        # The others would let a stranger try passwords, or get a token with nobody's consent.
        if is_self_registered(client) and grant_type not in GRANT_TYPES:
            return False
        return bool(
            super().validate_grant_type(client_id, grant_type, client, request, *args, **kwargs)
        )

    def validate_response_type(
        self, client_id: str, response_type: str, client: Any, *args: Any, **kwargs: Any
    ) -> bool:
        if is_self_registered(client) and response_type != "code":
            return False
        return bool(
            super().validate_response_type(client_id, response_type, client, *args, **kwargs)
        )

    def get_default_scopes(
        self, client_id: str, request: Any, *args: Any, **kwargs: Any
    ) -> list[str]:
        # A device's scopes were settled when its user approved them.
        if _is_for_mcp(request, ()) and "device_grant" not in vars(request):
            return [READ_SCOPE]
        scopes = super().get_default_scopes(client_id, request, *args, **kwargs)
        return [scope for scope in scopes if scope not in MCP_SCOPES]

    def validate_scopes(
        self, client_id: str, scopes: list[str], client: Any, request: Any, *args: Any, **kw: Any
    ) -> bool:
        """Settle the audience too: oauthlib asks this once it is safe to redirect an error."""
        if _is_for_mcp(request, scopes):
            request.resource = [audience_for(requested_resources(request), request)]
            # Only the authorization endpoint sets this, and no parameter can pass for it.
            if "using_default_redirect_uri" in vars(request):
                _require_safe_redirect(request)
                scopes = request.scopes = _as_granted(scopes, client)
        return bool(super().validate_scopes(client_id, scopes, client, request, *args, **kw))

    def get_original_scopes(self, refresh_token: str, request: Any, *args: Any, **kw: Any) -> Any:
        """Read a refresh's scopes as consent does: a client may repeat what it first sent."""
        granted = scope_to_list(super().get_original_scopes(refresh_token, request, *args, **kw))
        if not request.scope or MCP_SCOPES.keys().isdisjoint(granted):
            return granted
        request.scope = " ".join(_as_granted(request.scope.split(), request.client))
        # Either of our scopes allows reading.
        return [*granted, READ_SCOPE]

    def save_bearer_token(self, token: Any, request: Any, *args: Any, **kwargs: Any) -> Any:
        """Every grant ends here. The toolkit then refuses an audience that was not consented to."""
        consented, scopes = _consented_resources(request), token.get("scope", "").split()
        if _is_for_mcp(request, scopes, *consented):
            # The scope is what keeps it from URLs that merely begin with the endpoint's.
            if MCP_SCOPES.keys().isdisjoint(scopes):
                raise errors.InvalidScopeError(
                    f"The scope {READ_SCOPE} is needed.", request=request
                )
            if not is_active(request.user):
                raise errors.InvalidGrantError("The user is not active.", request=request)
            request.resource = [audience_for(requested_resources(request) or consented, request)]
        return super().save_bearer_token(token, request, *args, **kwargs)

    def _load_access_token(self, token: str) -> Any:
        """Spare the view the endpoint's query, once. The toolkit still judges what it is given."""
        loaded = loaded_token.get()
        if loaded is None or loaded.token_checksum != sha256(token.encode()).hexdigest():
            return super()._load_access_token(token)
        loaded_token.set(None)
        return loaded


def _is_for_mcp(request: Any, scopes: Any, *consented: str) -> bool:
    resources = [*requested_resources(request), *consented]
    # A project's own code may call the validator with a request that our backend never saw.
    return is_for_mcp(request.client, scopes, resources, request.headers.get(ORIGIN_KEY, ""))


def _as_granted(scopes: list[str], client: Any) -> list[str]:
    # Clients ask for these out of habit. A refresh token comes without the first, and the toolkit
    # has no key to sign an ID token with for a client that registered itself.
    needless = {"offline_access", "openid"} if is_self_registered(client) else {"offline_access"}
    kept = [scope for scope in dict.fromkeys(scopes) if scope and scope not in needless]
    return [READ_SCOPE, *kept] if MCP_SCOPES.keys().isdisjoint(kept) else kept


def _consented_resources(request: Any) -> list[str]:
    source = vars(request).get("refresh_token_instance")
    if request.grant_type == "authorization_code":
        grants = get_grant_model().objects
        source = grants.filter(code=request.code, application=request.client).first()
    return list(source.resource) if source else []


def _require_safe_redirect(request: Any) -> None:
    """MCP asks for both, whatever the project allows its other clients."""
    target = urlsplit(request.redirect_uri)
    if target.scheme == "http" and target.hostname not in _LOOPBACK:
        raise errors.InvalidRedirectURIError(
            "A redirect URI must use HTTPS, unless it is on localhost.", request=request
        )
    if "code" in request.response_type and not (
        request.code_challenge and request.code_challenge_method == "S256"
    ):
        raise errors.InvalidRequestError("PKCE with the method S256 is required.", request=request)
