"""Where the toolkit meets a Django request: which tokens it accepts, and what consent shows."""

from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.http import HttpRequest
from oauth2_provider.exceptions import FatalClientError, OAuthToolkitError
from oauth2_provider.models import get_application_model
from oauth2_provider.oauth2_backends import OAuthLibCore
from oauthlib.common import Request

from django_mcp.contrib.oauth.discovery import issuer_of
from django_mcp.contrib.oauth.guard import is_active
from django_mcp.contrib.oauth.resource import canonical, get_resource, origin_of
from django_mcp.contrib.oauth.toolkit.audience import (
    ORIGIN_KEY,
    is_confined,
    is_for_mcp,
    is_self_registered,
)
from django_mcp.contrib.oauth.toolkit.consent import describe_consent


class Backend(OAuthLibCore):  # type: ignore[misc]
    def extract_headers(self, request: HttpRequest) -> dict[str, Any]:
        return {**super().extract_headers(request), ORIGIN_KEY: origin_of(request)}

    def verify_request(self, request: HttpRequest, scopes: list[str]) -> tuple[bool, Any]:
        resource = get_resource(request)
        if resource is None:
            valid, result = super().verify_request(request, scopes)
            in_place = valid and not is_confined(result.client, _scopes_of(result.access_token))
        else:
            # Judge the token by the endpoint's URL, and take it from the header alone.
            headers = self.extract_headers(request)
            valid, result = self.server.verify_request(
                resource, request.method, None, headers, scopes=scopes
            )
            in_place = valid and is_for(result.access_token, resource) and is_active(result.user)
        if valid and not in_place:
            result.oauth2_error = {
                "error": "invalid_token",
                "error_description": "The access token is not valid for this resource.",
            }
        return in_place, result

    def authenticate_client(self, request: HttpRequest) -> bool:
        """Keep strangers' clients out of introspection, and of views open to any client."""
        asking = Request(*self._extract_params(request))
        known = self.server.request_validator.authenticate_client(asking)
        return bool(known) and not is_self_registered(asking.client)

    def create_token_response(self, request: HttpRequest) -> tuple[Any, Any, Any, int]:
        uri, headers, body, status = super().create_token_response(request)
        # An error raised while saving a token comes with no type, and would be served as HTML.
        return uri, {"Content-Type": "application/json", **headers}, body, status

    def validate_authorization_request(self, request: HttpRequest) -> tuple[list[str], Any]:
        try:
            scopes, credentials = super().validate_authorization_request(request)
        except OAuthToolkitError as error:
            _name_issuer_in_error(error, request)
            raise
        if audience := vars(credentials["request"]).get("resource"):
            # The consent view reads both from the query. Left to the client, "auto" would let
            # consent for one endpoint pass for consent to another.
            query = request.GET.copy()
            query["resource"], query["approval_prompt"] = audience[0], "force"
            vars(request).update(GET=query, mcp_consent=describe_consent(credentials["request"]))
        return scopes, credentials

    def create_authorization_response(
        self, request: HttpRequest, *args: Any, **kwargs: Any
    ) -> tuple[str, Any, Any, int]:
        try:
            uri, headers, body, status = super().create_authorization_response(
                request, *args, **kwargs
            )
        except OAuthToolkitError as error:
            _name_issuer_in_error(error, request)
            raise
        if uri:
            uri = headers["Location"] = _with_issuer(uri, request)
        return uri, headers, body, status


def is_for(token: Any, resource: str) -> bool:
    """Compare exactly. To the toolkit, no audience or the site's root is good for every URL."""
    return any(canonical(audience) == resource for audience in getattr(token, "resource", ()))


def _scopes_of(token: Any) -> list[str]:
    return str(getattr(token, "scope", "")).split()


def _name_issuer_in_error(error: Any, request: HttpRequest) -> None:
    cause = error.oauthlib_error
    if cause.redirect_uri and not isinstance(error, FatalClientError):
        cause.redirect_uri = _with_issuer(cause.redirect_uri, request)


def _with_issuer(uri: str, request: HttpRequest) -> str:
    """Tell an MCP client who answers (RFC 9207), as our metadata promises."""
    asked = request.POST or request.GET
    client = get_application_model().objects.filter(client_id=asked.get("client_id")).first()
    scopes, resources = asked.get("scope", "").split(), asked.getlist("resource")
    parts = urlsplit(uri)
    if parts.fragment or not is_for_mcp(client, scopes, resources, origin_of(request)):
        return uri
    query = [pair for pair in parse_qsl(parts.query, keep_blank_values=True) if pair[0] != "iss"]
    return f"{uri.partition('?')[0]}?{urlencode([*query, ('iss', issuer_of(request))])}"
