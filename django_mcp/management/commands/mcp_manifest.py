import json
import shutil
from argparse import ArgumentParser
from collections.abc import Collection
from pathlib import Path
from textwrap import fill, indent
from time import monotonic
from typing import Any

import msgspec
from django.core.management import CommandError

from django_mcp.checks import schemas
from django_mcp.checks.diagnosis import diagnose_server
from django_mcp.management.base import ServerCommand
from django_mcp.management.differences import differences
from django_mcp.management.route_table import RouteTable
from django_mcp.protocol.codec import JSONObject
from django_mcp.server import Server
from django_mcp.tools.tool import Tool

PROGRESS_SECONDS = 0.2


class _Named(msgspec.Struct):
    name: str


class _Manifest(msgspec.Struct):
    tools: list[_Named]


class Command(ServerCommand):
    help = "Print the definition of every tool as JSON, or say which routes are tools and why."

    def add_arguments(self, parser: ArgumentParser) -> None:
        mode = parser.add_mutually_exclusive_group()
        mode.add_argument(
            "--routes",
            action="store_true",
            help="List every DRF route with its tool and size, or why it has none.",
        )
        mode.add_argument(
            "--check", metavar="FILE", help="Exit 1 with a diff if the manifest is not as in FILE."
        )
        parser.add_argument(
            "--match",
            metavar="TEXT",
            default="",
            help="With --routes, list only the routes with TEXT in their path, tool or view.",
        )
        super().add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["match"] and not options["routes"]:
            raise CommandError("--match goes with --routes.")
        self.verbosity = options["verbosity"]
        server = self.load_server(options)
        if options["routes"]:
            self._list_routes(server, options["match"])
        elif options["check"] is not None:
            self._compare(server, Path(options["check"]))
        else:
            self.stdout.write(json.dumps(self._manifest_of(server), indent=2))

    def _list_routes(self, server: Server, match: str) -> None:
        table = RouteTable(server.catalog(), match, self.style)
        self._generate(table.tools.values())
        width = shutil.get_terminal_size().columns if self.stdout.isatty() else None
        self.stdout.write("\n".join(table.lines(width, verbose=self.verbosity >= 2)))
        for message in (*diagnose_server(server), *schemas.check(table.tools.values())):
            if not message.is_silenced():
                paint = self.style.ERROR if message.is_serious() else self.style.WARNING
                self.stdout.write(f"\n{paint(str(message.id))}")
                for text in filter(None, (message.msg, message.hint)):
                    self.stdout.write(indent(fill(text, width - 2) if width else text, "  "))

    def _compare(self, server: Server, path: Path) -> None:
        try:
            saved = json.loads(path.read_bytes())
            msgspec.convert(saved, _Manifest)
        except (OSError, ValueError, msgspec.ValidationError) as error:
            raise CommandError(f"Cannot read a manifest from {path}: {error}") from error
        if lines := differences(saved["tools"], self._manifest_of(server)["tools"], self.style):
            self.stdout.write("\n".join(lines))
            raise CommandError(
                f"The manifest differs from {path}. If that is meant, save mcp_manifest's output "
                "there again."
            )
        if self.verbosity:
            self.stdout.write(f"The manifest matches {path}.")

    def _manifest_of(self, server: Server) -> JSONObject:
        self._generate(server.catalog().tools.values())
        return server.manifest()

    def _generate(self, tools: Collection[Tool]) -> None:
        """Generate the schemas now, with a count on a terminal if it takes long enough to see."""
        shows = self.verbosity > 0 and self.stderr.isatty()
        line, last = "", monotonic()
        for done, tool in enumerate(tools, 1):
            tool.fault  # noqa: B018
            if shows and monotonic() - last >= PROGRESS_SECONDS:
                line, last = f"Generating schemas: {done:,} of {len(tools):,}", monotonic()
                self.note(line, ending="\r")
        if line:
            self.note(" " * len(line), ending="\r")
