from django.urls import path

from django_mcp.transports.http.view import MCPView

app_name = "django_mcp"

_endpoint = MCPView.as_view()

urlpatterns = [
    path("mcp/", _endpoint, name="endpoint"),
    # Some clients drop the slash, and APPEND_SLASH's redirect would lose their POST.
    path("mcp", _endpoint),
]
