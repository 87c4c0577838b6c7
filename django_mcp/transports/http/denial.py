"""The answer to a caller whom the endpoint's policy turns away."""

import json
from typing import Any

from django.http import Http404, HttpResponse
from rest_framework.exceptions import (
    APIException,
    AuthenticationFailed,
    NotAuthenticated,
    NotFound,
    PermissionDenied,
)
from rest_framework.views import APIView

from django_mcp.transports.http.guard import Guard
from django_mcp.transports.http.replies import refusal


def denial(error: Exception, view: APIView, guard: Guard) -> HttpResponse:
    if not isinstance(error, APIException):
        # One of Django's own two, which DRF lets an authenticator or a permission raise.
        error = (NotFound if isinstance(error, Http404) else PermissionDenied)(*error.args[:1])
    detail: Any = error.detail
    detail = detail.get("detail", detail) if isinstance(detail, dict) else detail
    text = str(detail) if isinstance(detail, str) else json.dumps(detail, ensure_ascii=False)
    response = refusal(error.status_code, text)
    if wait := getattr(error, "wait", None):
        response["Retry-After"] = str(wait)
    challenges = [own] if (own := guard.challenge(error)) else []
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
