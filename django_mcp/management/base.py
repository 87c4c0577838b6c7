"""What the commands share: choosing a server, and saying who calls."""

import io
import os
import sys
from argparse import ArgumentParser
from collections.abc import Callable
from typing import Any

from django.contrib.auth import get_user_model
from django.core.exceptions import ObjectDoesNotExist
from django.core.management import BaseCommand, CommandError
from django.utils.module_loading import import_string

from django_mcp.dispatch.caller import Caller
from django_mcp.exceptions import ConfigurationError
from django_mcp.server import Server, default_server

AUTHORIZATION_VARIABLE = "DJANGO_MCP_AUTHORIZATION"


class ServerCommand(BaseCommand):
    # Loading the server finds the mistakes that matter here, without the wait for every check.
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--server", metavar="DOTTED.PATH", help="A Server to use instead of the default one."
        )

    def run_from_argv(self, argv: list[str]) -> None:
        # JSON is UTF-8, and Windows gives a pipe or a file its legacy code page.
        for stream in (sys.stdin, sys.stdout):
            if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
                stream.reconfigure(encoding="utf-8", errors=stream.errors)
        super().run_from_argv(argv)

    def note(self, text: str, ending: str = "\n") -> None:
        """Write to standard error, without the colour of an error."""
        self.stderr.write(text, style_func=str, ending=ending)
        self.stderr.flush()

    def load_server(self, options: dict[str, Any]) -> Server:
        try:
            server = import_string(options["server"]) if options["server"] else default_server()
            if not isinstance(server, Server):
                raise CommandError(f"{options['server']} is not a django_mcp.Server instance.")
            server.catalog()
        except (ImportError, ConfigurationError) as error:
            raise CommandError(error) from error
        return server


class CallerCommand(ServerCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--user", metavar="NAME", help="Act as this user, skipping authenticators and scopes."
        )
        parser.add_argument("--anonymous", action="store_true", help="Act as nobody.")
        parser.add_argument(
            "--header",
            action="append",
            default=[],
            metavar='"NAME: VALUE"',
            help="Send this header with every request. May be repeated.",
        )
        parser.add_argument(
            "--base-url",
            metavar="URL",
            help="The site's public address. By default, the first host in ALLOWED_HOSTS.",
        )

    def load_caller(self, options: dict[str, Any]) -> Callable[[], Caller]:
        """Return a function that gives the caller afresh, so that a change to the user counts."""
        headers = dict(map(_parse_header, options["header"]))
        if authorization := os.environ.get(AUTHORIZATION_VARIABLE, "").strip():
            headers["Authorization"] = authorization
        has_credentials = any(name.lower() == "authorization" for name in headers)
        if [bool(options["user"]), options["anonymous"], has_credentials].count(True) != 1:
            raise CommandError(
                "Say who is calling, in just one way: --user NAME, the Authorization header's "
                f"value in {AUTHORIZATION_VARIABLE}, or --anonymous."
            )

        def identify() -> Caller:
            user = _find_user(options["user"]) if options["user"] else None
            return Caller.local(user=user, headers=headers, base_url=options["base_url"])

        try:
            identify()
        except (PermissionError, ValueError) as error:
            raise CommandError(error) from error
        return identify


def _parse_header(text: str) -> tuple[str, str]:
    name, colon, value = text.partition(":")
    if not (colon and name.strip() and text.isprintable()):
        raise CommandError('Write each --header as "Name: value".')
    return name.strip(), value.strip()


def _find_user(name: str) -> Any:
    users: Any = get_user_model()._default_manager
    try:
        return users.get_by_natural_key(name)
    except ObjectDoesNotExist:
        raise PermissionError(f"There is no user {name!r}.") from None
