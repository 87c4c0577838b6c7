"""The page, its files and its data. Calls do not pass through here: they go to the endpoint."""

import secrets
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.template import Context, Engine
from django.urls import get_script_prefix
from django.utils.cache import get_conditional_response, set_response_etag
from django.utils.encoding import escape_uri_path
from django.views.decorators.csrf import csrf_protect

from django_mcp.catalog.catalog import Catalog
from django_mcp.exceptions import ArgumentError, ConfigurationError
from django_mcp.explorer import inventory
from django_mcp.explorer.access import View, plain_response, staff_only
from django_mcp.protocol import codec, revisions
from django_mcp.transports.http.mounts import Mount, find_mounts
from django_mcp.transports.http.tickets import issue_ticket

_HERE = Path(__file__).parent
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_POLICY = (
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)


@staff_only
def page(request: HttpRequest, **kwargs: Any) -> HttpResponse:
    # An engine of its own, as an API project may have none that looks in apps.
    template = Engine(dirs=[str(_HERE / "templates")]).get_template("explorer.html")
    modules = [name for name in _assets() if name.endswith(".js")]
    context = Context({"username": request.user.get_username(), "modules": modules})
    return HttpResponse(template.render(context), headers={"Content-Security-Policy": _POLICY})


@staff_only
def asset(request: HttpRequest, asset_name: str, **kwargs: Any) -> HttpResponse:
    """Serve a file from the page's own origin: modules cannot be renamed or moved to a CDN."""
    file = _assets().get(asset_name)
    if file is None:
        return plain_response(404, "The explorer has no such file.")
    response = HttpResponse(file.read_bytes(), f"{_MEDIA_TYPES[file.suffix]}; charset=utf-8")
    response["Cache-Control"] = "private, no-cache"
    set_response_etag(response)
    return get_conditional_response(request, response["ETag"], response=response) or response


@staff_only
def endpoints(request: HttpRequest, **kwargs: Any) -> HttpResponse:
    found = [{"path": mount.path, "url": _url_of(mount, kwargs)} for mount in _mounts(request)]
    return _json({"endpoints": found, "revision": revisions.MODERN})


@staff_only
@csrf_protect
def ticket(request: HttpRequest, **kwargs: Any) -> HttpResponse:
    """Give what one message needs. The CSRF token comes from here, as no cookie may be readable."""
    message_id = secrets.token_hex(6)
    csrf_header = settings.CSRF_HEADER_NAME.removeprefix("HTTP_").replace("_", "-")
    csrf = {csrf_header: get_token(request)}
    return _json({"id": message_id, "ticket": issue_ticket(message_id), "csrf": csrf})


def _catalog_view(read: Callable[[HttpRequest, Catalog], Any]) -> View:
    """Make a JSON view that reads the catalog of the endpoint whose number is in the query."""

    @wraps(read)
    def view(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        numbered = {str(number): mount for number, mount in enumerate(_mounts(request))}
        mount = numbered.get(request.GET.get("endpoint", "0"))
        if mount is None:
            return plain_response(404, "There is no such endpoint.")
        try:
            found = read(request, mount.server.catalog(getattr(request, "urlconf", None)))
        except ConfigurationError as error:
            return plain_response(500, str(error))
        if found is None:
            return plain_response(404, "The endpoint offers nothing by that name.")
        return _json(found)

    return staff_only(view)


@_catalog_view
def contents(request: HttpRequest, catalog: Catalog) -> Any:
    return inventory.contents_of(catalog)


@_catalog_view
def descriptions(request: HttpRequest, catalog: Catalog) -> Any:
    return inventory.descriptions_of(catalog)


@_catalog_view
def definition(request: HttpRequest, catalog: Catalog) -> Any:
    kind, name = request.GET.get("kind", ""), request.GET.get("name", "")
    return inventory.definition_of(catalog, kind, name)


@cache
def _assets() -> dict[str, Path]:
    files = sorted((_HERE / "static").iterdir())
    return {file.name: file for file in files if file.suffix in _MEDIA_TYPES}


def _mounts(request: HttpRequest) -> list[Mount]:
    return find_mounts(getattr(request, "urlconf", None))


def _url_of(mount: Mount, known: dict[str, Any]) -> str | None:
    """Fill a path such as ``/{tenant}/mcp/`` from the explorer's own address, if that has it."""
    values = {name: str(known[name]) for name in mount.template.parameters if name in known}
    try:
        path = mount.template.fill(values)
    except ArgumentError:
        return None
    return escape_uri_path(get_script_prefix() + path.removeprefix("/"))


def _json(data: Any) -> HttpResponse:
    return HttpResponse(codec.encode(data), content_type="application/json")
