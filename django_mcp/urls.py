from collections.abc import Mapping

from django.conf import settings
from django.urls import URLPattern, URLResolver, include, path

from django_mcp.transports.http.view import MCPView

app_name = "django_mcp"

_endpoint = MCPView.as_view()

urlpatterns: list[URLPattern | URLResolver] = [
    path("mcp/", _endpoint, name="endpoint"),
    # Some clients drop the slash, and APPEND_SLASH's redirect would lose their POST.
    path("mcp", _endpoint),
    path("mcp/explorer/", include("django_mcp.explorer.urls")),
]

# Not through the server's options: a mistake in those is for the system checks to report.
_configured = getattr(settings, "DJANGO_MCP", None)
if isinstance(_configured, Mapping) and _configured.get("OAUTH"):
    urlpatterns.append(path("", include("django_mcp.contrib.oauth.urls")))
