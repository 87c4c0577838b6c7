"""Who may use the explorer, and what everyone else is told."""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any

from django.conf import global_settings, settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import resolve_url
from django.urls import NoReverseMatch, get_script_prefix, is_valid_path, reverse
from django.views.decorators.http import require_safe

View = Callable[..., HttpResponseBase]

_OTHER_LOGIN_PAGES = ("login", "admin:login", "rest_framework:login")


def staff_only(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        response = _refusal(request) or view(request, **kwargs)
        response.headers.setdefault("Cache-Control", "private, no-store")
        return response

    return require_safe(guarded)


def plain_response(status: int, text: str) -> HttpResponse:
    return HttpResponse(text, status=status, content_type="text/plain; charset=utf-8")


def _refusal(request: HttpRequest) -> HttpResponse | None:
    user = getattr(request, "user", None)
    if user is None:
        return plain_response(403, "The explorer needs Django's AuthenticationMiddleware.")
    if not user.is_authenticated:
        return _ask_to_sign_in(request)
    if user.is_active and getattr(user, "is_staff", getattr(user, "is_superuser", False)):
        return None
    return plain_response(403, "The explorer is for staff only.")


def _ask_to_sign_in(request: HttpRequest) -> HttpResponse:
    login_url = _login_url(request)
    if login_url is None:
        return plain_response(403, "Sign in as staff first. LOGIN_URL names no page to do it on.")
    # That module imports the models of django.contrib.auth, which a project may go without.
    from django.contrib.auth.views import redirect_to_login

    return redirect_to_login(request.get_full_path(), login_url)


def _login_url(request: HttpRequest) -> str | None:
    usual = str(global_settings.LOGIN_URL)
    if str(settings.LOGIN_URL) != usual:
        return resolve_url(settings.LOGIN_URL)
    # Most API projects leave the setting alone, and have no page at its default address.
    if is_valid_path(usual, getattr(request, "urlconf", None)):
        return get_script_prefix() + usual.removeprefix("/")
    for name in _OTHER_LOGIN_PAGES:
        with suppress(NoReverseMatch):
            return reverse(name)
    return None
