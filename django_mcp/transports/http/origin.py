"""The Origin check, which keeps other sites' pages away from the endpoint."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port, validate_host
from django.utils.http import is_same_domain

_LOOPBACK = (".localhost", "127.0.0.1", "[::1]")


def origin_is_allowed(request: HttpRequest, allowed: tuple[str, ...]) -> bool:
    host = request.get_host()
    origin = request.META.get("HTTP_ORIGIN")
    if origin is None:
        return True
    if any(_matches(origin, entry) for entry in (*allowed, *settings.CSRF_TRUSTED_ORIGINS)):
        return True
    # Under "*" anyone can point a name at us, and its pages would pass for our own.
    named = [entry for entry in settings.ALLOWED_HOSTS if entry != "*"]
    return origin == f"{request.scheme}://{host}" and validate_host(
        split_domain_port(host)[0], [*named, *_LOOPBACK]
    )


def _matches(origin: str, entry: str) -> bool:
    """Compare as CSRF_TRUSTED_ORIGINS does, where ``https://*.example.com`` takes subdomains."""
    if "*" not in entry:
        return origin == entry.rstrip("/")
    scheme, _, host = origin.partition("://")
    pattern = urlsplit(entry)
    return scheme == pattern.scheme and is_same_domain(host, pattern.netloc.lstrip("*"))
