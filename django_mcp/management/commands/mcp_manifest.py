import json
from typing import Any

from django_mcp.management.base import ServerCommand


class Command(ServerCommand):
    help = "Print the definition of every tool, as JSON."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(json.dumps(self.load_server(options).manifest(), indent=2))
