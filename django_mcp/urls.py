from django.apps import apps
from django.urls import URLPattern, URLResolver, include, path

from django_mcp.contrib.oauth import urls as oauth
from django_mcp.transports.http.view import MCPView

app_name = "django_mcp"

_endpoint = MCPView.as_view()

urlpatterns: list[URLPattern | URLResolver] = [
    path("mcp/", _endpoint, name="endpoint"),
    # Some clients drop the slash, and APPEND_SLASH's redirect would lose their POST.
    path("mcp", _endpoint),
    path("mcp/explorer/", include("django_mcp.explorer.urls")),
    # These match only where an endpoint has OAuth on. An include() would slow every request.
    *oauth.urlpatterns,
]

if apps.is_installed("django_mcp.contrib.tasks"):
    urlpatterns.append(path("mcp/tasks/", include("django_mcp.contrib.tasks.urls")))
