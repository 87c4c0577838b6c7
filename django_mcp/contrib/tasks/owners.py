"""Naming the caller of a view in a way that outlasts any one credential."""

from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.utils.crypto import constant_time_compare, salted_hmac
from rest_framework.request import Request

from django_mcp.context import get_context


def owner_mark(request: Request, result_id: str, secret: str | None = None) -> str:
    """Keyed, so that a handle tells nobody whose it is, and gives no credential away."""
    name = f"{result_id}\n{_name_of(request)}"
    return salted_hmac(__name__, name, secret, algorithm="sha256").hexdigest()[:20]


def is_owner(request: Request, result_id: str, mark: str) -> bool:
    return any(
        constant_time_compare(mark, owner_mark(request, result_id, secret))
        for secret in (settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS)
    )


def _name_of(request: Request) -> str:
    # Behind an endpoint that is closed, even an open view has a known caller.
    for user in (request.user, get_context(request).user):
        if getattr(user, "is_authenticated", False) and (name := _user_name(user)):
            return name
    # A token that stands for no user of ours is replaced at each refresh. Its holder is not.
    token = request.auth
    if (application := getattr(token, "application_id", None)) is not None:
        return f"application {application}"
    if isinstance(token, Mapping) and token.get("sub"):
        return f"subject {token.get('iss')} {token['sub']}"
    # With no header either, the handle itself is the only secret.
    return f"credentials {request.META.get('HTTP_AUTHORIZATION', '')}"


def _user_name(user: Any) -> str | None:
    key = getattr(user, "pk", None) or getattr(user, "username", None)
    # Two models of user, such as people and service accounts, have the same primary keys.
    model = user._meta.concrete_model._meta.label if hasattr(user, "_meta") else ""
    return f"user {model} {key}" if key else None
