"""Who is calling, as the credentials and headers that an inner request inherits."""

import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha256
from typing import Any, Self
from urllib.parse import unquote, urlsplit

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest
from django.http.request import HttpHeaders
from rest_framework.authentication import SessionAuthentication
from rest_framework.request import Request

# What describes the outer request itself, or would make the answer partial or compressed.
_NOT_INHERITED = re.compile(
    r"(HTTP_)?CONTENT_.*|HTTP_(IF|MCP)_.*|CSRF_COOKIE.*|.*METHOD_OVERRIDE|HTTP_X_HTTP_METHOD"
    r"|HTTP_(ACCEPT_ENCODING|RANGE|TRANSFER_ENCODING|EXPECT|DIGEST|LAST_EVENT_ID)"
    r"|SCRIPT_UR[IL]|REDIRECT_URL|REQUEST_URI|RAW_URI"
)
_PROCESS_SECRET = secrets.token_hex(16)


@dataclass(frozen=True, slots=True, kw_only=True)
class Caller:
    """The origin of a call. Make one with ``from_request`` or ``local``."""

    environ: Mapping[str, str] = field(repr=False)
    #: None where only the views will find out who it is.
    user: Any = None
    auth: Any = field(default=None, repr=False)
    #: Whether views take ``user`` on trust, and skip their authenticators.
    forced: bool = False
    urlconf: Any = None

    @classmethod
    def from_request(cls, request: Request | HttpRequest) -> Self:
        """Forward the credentials of a request, for each view to check for itself.

        Pass a DRF request to have its user known too. Only that can pass on a session.
        """
        http_request: HttpRequest = getattr(request, "_request", request)
        environ = {
            key: value
            for key, value in http_request.META.items()
            if type(value) is str and _is_inherited(key)
        }
        environ["SCRIPT_NAME"] = as_wsgi_text(environ.get("SCRIPT_NAME", ""))
        environ["wsgi.url_scheme"] = http_request.scheme or "http"
        if "HTTP_COOKIE" in environ and not _uses_session(request):
            environ["HTTP_COOKIE"] = _without_session(environ["HTTP_COOKIE"])
        urlconf = getattr(http_request, "urlconf", None)
        if not isinstance(request, Request):
            return cls(environ=environ, urlconf=urlconf)
        # Only a test forces the outer request; no header can.
        forced = getattr(http_request, "_force_auth_user", None) is not None
        if forced:
            environ.setdefault("HTTP_AUTHORIZATION", _stand_in_credentials(request.user))
        return cls(
            environ=environ, user=request.user, auth=request.auth, forced=forced, urlconf=urlconf
        )

    @classmethod
    def local(
        cls,
        *,
        user: Any = None,
        headers: Mapping[str, str] | None = None,
        base_url: str | None = None,
    ) -> Self:
        """Call from this machine: with ``headers``, as a trusted ``user``, or anonymously."""
        environ = _environ_of(base_url or default_base_url())
        sent = header_environ(headers or {})
        environ.update((key, sent[key]) for key in filter(_is_inherited, sent))
        if base_url:
            _check_host(environ)
        if user is not None:
            if not getattr(user, "is_active", True):
                raise PermissionError(f"The user {user} is not active.")
            environ.setdefault("HTTP_AUTHORIZATION", _stand_in_credentials(user))
        return cls(environ=environ, user=user, forced=user is not None)

    @property
    def identity(self) -> str:
        """A stable name for this caller, which holds no credential."""
        if getattr(self.user, "pk", None) is not None:
            return f"user:{self.user.pk}"
        credentials = self.environ.get("HTTP_AUTHORIZATION", "")
        return "credentials:" + sha256(credentials.encode()).hexdigest()


def as_wsgi_text(text: str) -> str:
    """Spell text as a WSGI server would: its UTF-8 bytes, read as Latin-1."""
    return text.encode().decode("latin-1")


def header_environ(headers: Mapping[str, object]) -> dict[str, str]:
    return {
        HttpHeaders.to_wsgi_name(name): as_wsgi_text(str(value)) for name, value in headers.items()
    }


def default_base_url() -> str:
    hosts = (host.lstrip(".") for host in settings.ALLOWED_HOSTS if host != "*")
    scheme = "https" if settings.SECURE_SSL_REDIRECT else "http"
    host = next(hosts, "localhost")
    if settings.PREPEND_WWW:
        host = "www." + host.removeprefix("www.")
    return f"{scheme}://{host}"


@lru_cache(maxsize=1024)
def _is_inherited(key: str) -> bool:
    return not _NOT_INHERITED.fullmatch(key)


def _environ_of(base_url: str) -> dict[str, str]:
    url = urlsplit(base_url)
    if url.scheme not in ("http", "https") or not url.hostname:
        raise ValueError(f"{base_url!r} is not a base URL such as https://api.example.com.")
    return {
        "wsgi.url_scheme": url.scheme,
        "HTTP_HOST": url.netloc,
        "SERVER_NAME": url.hostname,
        "SERVER_PORT": str(url.port or (443 if url.scheme == "https" else 80)),
        "SERVER_PROTOCOL": "HTTP/1.1",
        "SCRIPT_NAME": as_wsgi_text(unquote(url.path).rstrip("/")),
        "REMOTE_ADDR": "127.0.0.1",
    }


def _check_host(environ: dict[str, str]) -> None:
    # Left to the middleware, it would be a bare 400 for every call.
    request = HttpRequest()
    request.META = environ
    try:
        request.get_host()
    except DisallowedHost as error:
        raise ValueError(f"The base URL is not one of this site's. {error}") from None


def _stand_in_credentials(user: Any) -> str:
    # Without an Authorization header, Django's caches would take the answer for a public one.
    return f"Local {_PROCESS_SECRET}.{user.pk}"


def _uses_session(request: Request | HttpRequest) -> bool:
    if not isinstance(request, Request) or request.successful_authenticator is None:
        return False
    if isinstance(request.successful_authenticator, SessionAuthentication):
        return True
    # A project's own session authenticator hands on the very user that the session loaded.
    return getattr(request.user, "_wrapped", None) is getattr(request, "_cached_user", False)


def _without_session(cookies: str) -> str:
    return ";".join(
        cookie
        for cookie in cookies.split(";")
        if cookie.partition("=")[0].strip() != settings.SESSION_COOKIE_NAME
    )
