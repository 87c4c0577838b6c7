"""The answer to a caller whom the endpoint's policy turns away."""

from typing import Any

from django.http import HttpResponse
from rest_framework.exceptions import APIException, AuthenticationFailed, NotAuthenticated
from rest_framework.views import APIView

from django_mcp.transports.http.replies import refusal


def denial(error: APIException, view: APIView, own_challenge: str | None) -> HttpResponse:
    detail: Any = error.detail
    detail = detail.get("detail", detail) if isinstance(detail, dict) else detail
    response = refusal(error.status_code, str(detail))
    if wait := getattr(error, "wait", None):
        response["Retry-After"] = str(wait)
    challenges = [own_challenge] if own_challenge else []
    if isinstance(error, NotAuthenticated | AuthenticationFailed):
        offered = (auth.authenticate_header(view.request) for auth in view.get_authenticators())
        # DRF would answer 403 when the first authenticator has no challenge, as sessions do not.
        challenges = [*challenges, *filter(None, offered)] or ["Session"]
    if challenges:
        response["WWW-Authenticate"] = _first_of_each_scheme(challenges)
    return response


def _first_of_each_scheme(challenges: list[str]) -> str:
    by_scheme: dict[str, str] = {}
    for challenge in challenges:
        by_scheme.setdefault(challenge.partition(" ")[0], challenge)
    return ", ".join(by_scheme.values())
