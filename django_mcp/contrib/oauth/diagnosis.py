"""What is wrong with the OAuth set-up of an endpoint."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django.core import checks
from django.urls import Resolver404, get_script_prefix, resolve

from django_mcp.conf import Options
from django_mcp.contrib.oauth import discovery
from django_mcp.contrib.oauth.endpoints import public_path
from django_mcp.contrib.oauth.installation import require_toolkit
from django_mcp.contrib.oauth.options import OAuthOptions, read_options
from django_mcp.routes.paths import PathTemplate
from django_mcp.transports.http.mounts import Mount


def diagnose(mount: Mount) -> Iterator[checks.CheckMessage]:
    """Raise ConfigurationError for a fault that stops the endpoint altogether."""
    options = mount.server.options
    oauth = read_options(options.oauth)
    if oauth.uses_toolkit:
        require_toolkit()
        from django_mcp.contrib.oauth.toolkit import diagnosis

        yield from diagnosis.diagnose(oauth)
    if (wanted := _authenticator_of(oauth)) and not token_authenticators(options):
        yield checks.Error(
            "The MCP endpoint has no authenticator for OAuth tokens.",
            hint=f"Add '{wanted.__module__}.{wanted.__name__}' to DEFAULT_AUTHENTICATION_CLASSES "
            "in REST_FRAMEWORK, and to AUTHENTICATION_CLASSES in DJANGO_MCP if that is set.",
            id="django_mcp.E104",
        )
    yield from _check_discovery(mount.template)


def token_authenticators(options: Options) -> tuple[type, ...]:
    """Return those of an endpoint's authenticators that are known to take its OAuth tokens."""
    wanted = _authenticator_of(read_options(options.oauth)) or ()
    classes = (entry for entry in options.authentication_classes if isinstance(entry, type))
    return tuple(entry for entry in classes if issubclass(entry, wanted))


def _authenticator_of(oauth: OAuthOptions) -> Any:
    if not oauth.uses_toolkit:
        return oauth.authentication_class
    from django_mcp.contrib.oauth.toolkit.diagnosis import AUTHENTICATOR

    return AUTHENTICATOR


def _check_discovery(endpoint: PathTemplate) -> Iterator[checks.CheckMessage]:
    base, include = discovery.base_path(), "path('', include('django_mcp.contrib.oauth.urls'))"
    if base is None:
        yield checks.Error(
            "Clients cannot discover how to sign in: the OAuth metadata has no URLs.",
            hint=f"Add {include} to the root URLconf.",
            id="django_mcp.E105",
        )
        return
    if f"{base}/" != get_script_prefix():
        yield checks.Warning(
            f"The OAuth metadata is under {base}/, and some clients look only at the root.",
            hint=f"Add {include} to the root URLconf.",
            id="django_mcp.W101",
        )
    elif not endpoint.parameters:
        path = public_path(endpoint).removesuffix("/")
        address = f"/.well-known/{discovery.RESOURCE_METADATA}{path}"
        with suppress(Resolver404):
            if resolve(address).func is not discovery.well_known:
                yield checks.Error(
                    f"Another view answers {address}, in place of the endpoint's metadata.",
                    hint=f"Put {include} first in the root URLconf.",
                    id="django_mcp.E106",
                )
