"""What is missing around an installed toolkit."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

import oauth2_provider
from django.conf import settings
from django.core import checks
from django.shortcuts import resolve_url
from django.template import TemplateDoesNotExist
from django.template.loader import get_template
from django.urls import NoReverseMatch, get_script_prefix, is_valid_path, reverse
from oauth2_provider.contrib.rest_framework import OAuth2Authentication
from oauth2_provider.scopes import get_scopes_backend
from oauth2_provider.settings import oauth2_settings

from django_mcp.contrib.oauth.options import OAuthOptions
from django_mcp.contrib.oauth.provider import MCP_SCOPES

AUTHENTICATOR = OAuth2Authentication


def diagnose(oauth: OAuthOptions) -> Iterator[checks.CheckMessage]:
    for name in ["authorize", "token", *(["dcr-register"] * bool(oauth2_settings.DCR_ENABLED))]:
        try:
            reverse(f"oauth2_provider:{name}")
        except NoReverseMatch:
            yield checks.Error(
                f"The toolkit's view 'oauth2_provider:{name}' has no URL.",
                hint="Add path('o/', include('oauth2_provider.urls')) to the root URLconf.",
                id="django_mcp.E107",
            )
            break
    # A backend of the project's own may need the database, which a check cannot count on.
    if type(get_scopes_backend()).__module__ == "oauth2_provider.scopes":
        for scope in sorted({*MCP_SCOPES, *oauth.initial_scopes} - oauth2_settings.SCOPES.keys()):
            yield checks.Error(
                f"The scope {scope!r} is not in OAUTH2_PROVIDER['SCOPES'].",
                hint="Pass your scopes as provider_settings(SCOPES={...}), which adds ours.",
                id="django_mcp.E108",
            )
    if not _has_login_page():
        yield checks.Warning(
            f"Nobody can sign in to consent: LOGIN_URL, {str(settings.LOGIN_URL)!r}, has no view.",
            hint="Set LOGIN_URL to your login page, or add django.contrib.auth.views.LoginView.",
            id="django_mcp.W102",
        )
    yield from _check_consent_page()


def _has_login_page() -> bool:
    try:
        url = urlsplit(resolve_url(settings.LOGIN_URL))
    except NoReverseMatch:
        return False
    return bool(url.netloc or is_valid_path("/" + url.path.removeprefix(get_script_prefix())))


def _check_consent_page() -> Iterator[checks.CheckMessage]:
    try:
        source = get_template("oauth2_provider/authorize.html").origin.name  # type: ignore[attr-defined]
    except TemplateDoesNotExist:
        yield checks.Error(
            "The template of the consent page cannot be found.",
            hint="Add a DjangoTemplates engine with APP_DIRS to TEMPLATES.",
            id="django_mcp.E109",
        )
        return
    if Path(source).is_relative_to(Path(oauth2_provider.__file__).parent):
        yield checks.Warning(
            "The consent page does not say where a client will receive its access.",
            hint="Put 'django_mcp' before 'oauth2_provider' in INSTALLED_APPS.",
            id="django_mcp.W103",
        )
