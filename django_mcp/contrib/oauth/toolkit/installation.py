"""The parts of the set-up without which no token can be trusted."""

from functools import cache
from typing import Any

from django.apps import apps
from django.core.signals import setting_changed
from django.dispatch import receiver
from django.utils.module_loading import import_string

from django_mcp.contrib.oauth.provider import TOOLKIT_CLASSES
from django_mcp.exceptions import ConfigurationError


@cache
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


@receiver(setting_changed)
def _look_again(**kwargs: Any) -> None:
    require_toolkit.cache_clear()
