"""What is wrong with the OAuth set-up of each endpoint in the URLconf."""

from collections.abc import Iterator
from contextlib import suppress

from django.core import checks
from django.urls import Resolver404, get_script_prefix, resolve

from django_mcp.conf import Options
from django_mcp.contrib.oauth import discovery
from django_mcp.contrib.oauth.endpoints import oauth_server_of, public_path, site_map
from django_mcp.contrib.oauth.installation import require_toolkit
from django_mcp.contrib.oauth.options import read_options
from django_mcp.exceptions import ConfigurationError
from django_mcp.routes.paths import PathTemplate


def diagnose() -> Iterator[checks.CheckMessage]:
    for callback, template in site_map():
        try:
            server = oauth_server_of(callback)
        except ConfigurationError:
            continue  # A fault in DJANGO_MCP itself has a check of its own.
        if server is None:
            continue
        try:
            yield from _check_provider(server.options)
            yield from _check_discovery(template)
        except ConfigurationError as error:
            yield checks.Error(error.message, hint=error.hint, id=f"django_mcp.{error.check_id}")


def _check_provider(options: Options) -> Iterator[checks.CheckMessage]:
    oauth = read_options(options.oauth)
    wanted = oauth.authentication_class
    if oauth.uses_toolkit:
        require_toolkit()
        from django_mcp.contrib.oauth.toolkit import diagnosis

        yield from diagnosis.diagnose(oauth)
        wanted = diagnosis.AUTHENTICATOR
    if wanted and not any(
        isinstance(entry, type) and issubclass(entry, wanted)
        for entry in options.authentication_classes
    ):
        yield checks.Error(
            "The MCP endpoint has no authenticator for OAuth tokens.",
            hint=f"Add '{wanted.__module__}.{wanted.__name__}' to DEFAULT_AUTHENTICATION_CLASSES "
            "in REST_FRAMEWORK, and to AUTHENTICATION_CLASSES in DJANGO_MCP if that is set.",
            id="django_mcp.E104",
        )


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
