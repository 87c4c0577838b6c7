"""An endpoint's URL, as the audience of a token (RFC 8707)."""

from typing import Any
from urllib.parse import urlsplit

#: A key of META, which inner requests inherit in any thread. No header can spell it.
RESOURCE_KEY = "django_mcp.resource"

_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


def get_resource(request: Any) -> str | None:
    """Return the URL of the OAuth endpoint that a request is for or came through, else None.

    It has no trailing slash, whichever spelling the client used.
    """
    resource: str | None = request.META.get(RESOURCE_KEY)
    return resource


def canonical(url: str) -> str:
    """Return the one spelling under which URLs of the same endpoint compare equal."""
    parts = urlsplit(url)
    host = parts.netloc.lower().removesuffix(_DEFAULT_PORTS.get(parts.scheme, ""))
    return f"{parts.scheme}://{host}{parts.path.removesuffix('/')}"


def origin_of(request: Any) -> str:
    return canonical(f"{request.scheme}://{request.get_host()}")
