"""Which provider an endpoint relies on, and the set-up without which no token can be trusted."""

from django.apps import apps
from django.http import HttpRequest
from django.utils.module_loading import import_string

from django_mcp.conf import Options
from django_mcp.contrib.oauth.guard import OAuthGuard
from django_mcp.contrib.oauth.options import read_options
from django_mcp.contrib.oauth.provider import TOOLKIT_CLASSES
from django_mcp.exceptions import ConfigurationError


def make_guard(request: HttpRequest, options: Options) -> OAuthGuard:
    oauth = read_options(options.oauth)
    if not oauth.uses_toolkit:
        return OAuthGuard(request, oauth)
    require_toolkit()
    from django_mcp.contrib.oauth.toolkit.guard import ToolkitGuard

    return ToolkitGuard(request, oauth)


def require_toolkit() -> None:
    if not apps.is_installed("oauth2_provider"):
        raise ConfigurationError(
            "OAUTH needs django-oauth-toolkit.",
            hint="Install django-mcp-routes[oauth], and add 'oauth2_provider' to INSTALLED_APPS.",
            check_id="E102",
        )
    from oauth2_provider.settings import oauth2_settings

    for key, path in TOOLKIT_CLASSES.items():
        if not issubclass(getattr(oauth2_settings, key), import_string(path)):
            raise ConfigurationError(
                f"OAUTH2_PROVIDER[{key!r}] does not keep MCP tokens to their endpoint.",
                hint="Set OAUTH2_PROVIDER = provider_settings(), from django_mcp.contrib.oauth. "
                f"A class of your own must inherit from {path}.",
                check_id="E103",
            )
