from typing import Any

from django.db import connections

from django_mcp.management.base import CallerCommand
from django_mcp.transports.pipes import claim_standard_streams
from django_mcp.transports.stdio import StdioTransport


class Command(CallerCommand):
    help = "Serve the project's tools to one local MCP client, over stdin and stdout."

    def handle(self, *args: Any, **options: Any) -> None:
        reader, writer = claim_standard_streams()
        transport = StdioTransport(
            self.load_server(options), self.load_caller(options), reader, writer
        )
        connections.close_all()
        transport.serve()
