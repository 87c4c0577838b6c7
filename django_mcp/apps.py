import sys
from importlib import import_module

from django.apps import AppConfig, apps

from django_mcp.transports.pipes import claim_standard_streams

# Before any app's models are imported: by the time the command runs, they may have printed.
if sys.argv[1:2] == ["mcp_stdio"] and not {"-h", "--help"} & set(sys.argv):
    claim_standard_streams()


class DjangoMCPConfig(AppConfig):
    name = "django_mcp"
    verbose_name = "MCP routes"

    def ready(self) -> None:
        import_module("django_mcp.checks")
        if apps.is_installed("oauth2_provider"):
            # For its receiver: a process may see a registration updated before it sees one made.
            import_module("django_mcp.contrib.oauth.toolkit.registration")
