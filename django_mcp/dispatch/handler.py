"""The project's middleware chain and resolver, run for an inner request."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

from django.core.handlers.base import BaseHandler
from django.core.signals import setting_changed
from django.dispatch import receiver
from django.http import HttpResponse, HttpResponseBase
from django.urls import (
    Resolver404,
    ResolverMatch,
    get_script_prefix,
    get_urlconf,
    resolve,
    set_script_prefix,
    set_urlconf,
)
from django.utils import timezone, translation

from django_mcp.dispatch.request import InnerRequest, Interrupted
from django_mcp.dispatch.response import InnerResponse, read_response


class WrongView(Interrupted):
    """The path resolves to another view than the one that was meant."""


class InnerHandler(BaseHandler):
    """Synchronous under ASGI too: an async view cannot run inside ATOMIC_REQUESTS.

    It sends no request_started or request_finished; the outer request's cover the call.
    """

    _view_middleware: list[Any]

    def __init__(self) -> None:
        self.load_middleware()
        self._view_middleware.append(self._run_gate)

    def resolve_request(self, request: Any) -> ResolverMatch:
        match = super().resolve_request(request)
        if not request.plan.accepts(match):
            raise WrongView
        return match

    def _get_response(self, request: Any) -> HttpResponseBase:
        try:
            return super()._get_response(request)  # type: ignore[misc,no-any-return]
        except Interrupted as interruption:
            # Let the middleware unwind, on a response that it will neither cache nor report.
            request.interruption = interruption
            return HttpResponse(status=204, headers={"Cache-Control": "no-store"})

    @staticmethod
    def _run_gate(request: InnerRequest, *view: Any) -> HttpResponseBase | None:
        return request.plan.gate(request) if request.plan.gate else None


_shared_handler = cache(InnerHandler)


@receiver(setting_changed)
def _reload_middleware(**kwargs: Any) -> None:
    _shared_handler.cache_clear()


def dispatch(request: InnerRequest, max_response_bytes: int) -> InnerResponse:
    """Run a request and read its response."""
    with _thread_state_kept(request.META["SCRIPT_NAME"].removesuffix("/") + "/"):
        answer = _shared_handler().get_response(request)
        response = read_response(request, answer, max_response_bytes)
        if request.interruption is not None:
            raise request.interruption
        if request.resolver_match is None:
            _check_unresolved(request)
    return response


def _check_unresolved(request: InnerRequest) -> None:
    """Middleware answered first, and a cache among it would hand out any view's response."""
    with suppress(Resolver404):
        if not request.plan.accepts(resolve(request.path_info, getattr(request, "urlconf", None))):
            raise WrongView


@contextmanager
def _thread_state_kept(inner_prefix: str) -> Iterator[None]:
    """Set the script prefix, then leave the language, time zone and URLs as they were."""
    urlconf, prefix = get_urlconf(), get_script_prefix()
    language, zone = translation.get_language(), timezone.get_current_timezone()
    # Writing these costs several times more than reading them.
    if inner_prefix != prefix:
        set_script_prefix(inner_prefix)
    try:
        yield
    finally:
        if get_urlconf() != urlconf:
            set_urlconf(urlconf)
        if get_script_prefix() != prefix:
            set_script_prefix(prefix)
        if translation.get_language() != language:
            translation.activate(language) if language else translation.deactivate_all()
        if timezone.get_current_timezone() is not zone:
            is_default = zone is timezone.get_default_timezone()
            timezone.deactivate() if is_default else timezone.activate(zone)
