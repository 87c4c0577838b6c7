"""Where a URLconf mounts the endpoint, and with which server."""

from typing import Any

from django.urls import get_resolver
from msgspec import Struct

from django_mcp.routes.paths import PathTemplate
from django_mcp.routes.walker import walk
from django_mcp.server import Server, default_server
from django_mcp.transports.http.view import MCPView


class Mount(Struct, frozen=True):
    #: ``template.fill({})`` gives the path to post to, without the script prefix.
    template: PathTemplate
    server: Server

    @property
    def path(self) -> str:
        """The path as people read it, such as ``/mcp/`` or ``/{tenant}/mcp/``."""
        return self.template.text


def server_of(callback: Any) -> Server | None:
    """Return the server behind a view function, if that is an endpoint. Loads no options."""
    view_class = getattr(callback, "cls", None)
    if not (isinstance(view_class, type) and issubclass(view_class, MCPView)):
        return None
    return callback.initkwargs.get("server", view_class.server) or default_server()


def find_mounts(urlconf: Any = None) -> list[Mount]:
    """List the endpoints in URLconf order. ``/mcp/`` and ``/mcp`` are one."""
    mounts: dict[tuple[str, Server], Mount] = {}
    for callback, patterns, _ in walk(get_resolver(urlconf)):
        if server := server_of(callback):
            mount = Mount(PathTemplate(patterns), server)
            mounts.setdefault((mount.path.removesuffix("/"), server), mount)
    return list(mounts.values())
