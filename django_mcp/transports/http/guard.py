"""The endpoint's one seam: checks that go beyond DRF's own, which OAuth needs."""

from collections.abc import Callable

from django.http import HttpRequest
from django.utils.module_loading import import_string
from rest_framework.exceptions import APIException
from rest_framework.request import Request

from django_mcp.conf import Options
from django_mcp.tools.calls.exchange import Exchange, Job


class Guard:
    """Watches one request, and refuses it by raising an APIException. This one never does."""

    def admit(self, request: Request) -> None:
        """Judge the caller, whom the authenticators have seen and the permissions have not."""

    def permit(self, job: Job) -> None:
        """Judge what the caller asks for, before any of it is done or streamed."""

    def escort(self, exchange: Exchange, job: Job) -> Job:
        """Return the job to run in place of one that was permitted."""
        return job

    def challenge(self, error: APIException) -> str | None:
        """Return a challenge for WWW-Authenticate, to stand in for any other of its scheme."""
        return None


NO_GUARD = Guard()


def guard_for(request: HttpRequest, options: Options) -> Guard:
    if not options.oauth:
        return NO_GUARD
    make_guard: Callable[..., Guard] = import_string(
        "django_mcp.contrib.oauth.installation.make_guard"
    )
    return make_guard(request, options)
