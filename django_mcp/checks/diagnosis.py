"""Running the checks for each of a project's servers."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.core.checks import CheckMessage, Error
from django.db import Error as DatabaseError
from django.db import connections
from django.urls import clear_url_caches

from django_mcp.catalog.catalog import Catalog
from django_mcp.checks import deployment, endpoints, schemas, views
from django_mcp.contrib.oauth import diagnosis as oauth
from django_mcp.exceptions import ConfigurationError
from django_mcp.server import Server, default_server
from django_mcp.transports.http.mounts import Mount, find_mounts


def diagnose() -> list[CheckMessage]:
    """Find what can be found with no schema."""
    servers = _servers().items()
    return _distinct(each for server, mounts in servers for each in _check(server, mounts))


def diagnose_deployment() -> list[CheckMessage]:
    messages: list[CheckMessage] = []
    for server in _servers():
        # Why there is no catalog is for the ordinary checks to say.
        if isinstance(catalog := _catalog_of(server), Catalog):
            messages += [*schemas.check(catalog.tools.values()), *deployment.check(catalog)]
    return _distinct(messages)


def diagnose_server(server: Server) -> list[CheckMessage]:
    """Find what is wrong with one server, short of its schemas."""
    return _distinct(_check(server, _servers().get(server, [])))


def _servers() -> dict[Server, list[Mount]]:
    servers: dict[Server, list[Mount]] = {}
    for mount in find_mounts():
        servers.setdefault(mount.server, []).append(mount)
    # With no endpoint at all, the app is there for mcp_stdio.
    return servers or {default_server(): []}


def _check(server: Server, mounts: list[Mount]) -> Iterator[CheckMessage]:
    try:
        options = server.options
    except ConfigurationError as error:
        yield _as_message(error)
        return
    by_token: tuple[type, ...] = ()
    for mount in mounts:
        yield from endpoints.check(mount)
        if options.oauth:
            try:
                yield from oauth.diagnose(mount)
                by_token = oauth.token_authenticators(options)
            except ConfigurationError as error:
                yield _as_message(error)
    catalog = _catalog_of(server)
    if isinstance(catalog, CheckMessage):
        yield catalog
    elif catalog is not None:
        yield from map(_as_message, catalog.problems)
        yield from views.check_hidden(catalog)
        # HEADERS may hand a view other credentials than the caller's.
        for mount in mounts if options.headers is None else ():
            yield from views.check_reach(catalog, mount, by_token)


def _catalog_of(server: Server) -> Catalog | CheckMessage | None:
    """Return None if the project's code needed a database that is not ready.

    Checks run before the first migration, and an error then would stop it for good.
    """
    found: Catalog | CheckMessage | None = None
    with _failed_queries() as failures:
        try:
            found = server.catalog()
        except ConfigurationError as error:
            found = _as_message(error)
        except DatabaseError as error:
            failures.append(error)
        except Exception as error:
            # An empty table is as likely a cause as a missing one.
            found = views.unreadable(error)
    if not failures:
        return found
    # Names and tags may have come out wrong, so the server must not keep this catalog.
    clear_url_caches()
    return None


@contextmanager
def _failed_queries() -> Iterator[list[Exception]]:
    """Note the failures that are caught further in, too."""
    failures: list[Exception] = []

    def note(execute: Any, *query: Any) -> Any:
        try:
            return execute(*query)
        except DatabaseError as error:
            failures.append(error)
            raise

    with ExitStack() as stack:
        for connection in connections.all():
            stack.enter_context(connection.execute_wrapper(note))
        yield failures


def _as_message(error: ConfigurationError) -> CheckMessage:
    return Error(error.message, hint=error.hint or None, id=f"django_mcp.{error.check_id}")


def _distinct(messages: Iterable[CheckMessage]) -> list[CheckMessage]:
    """Servers share the setting and the views, and so their mistakes."""
    return list({(message.id, message.msg): message for message in messages}.values())
