"""The ``OAUTH`` option, read and validated."""

from typing import Annotated, Any

import msgspec
from django.utils.module_loading import import_string

from django_mcp.contrib.oauth.provider import READ_SCOPE, WRITE_SCOPE
from django_mcp.exceptions import ConfigurationError

Issuer = Annotated[str, msgspec.Meta(pattern=r"^https?://[^\s?#]+\Z")]
# What RFC 6749 allows in a scope, all of which is safe between a header's quotes.
Scope = Annotated[str, msgspec.Meta(pattern=r"^[!#-\[\]-~]+\Z")]


class OAuthOptions(
    msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, rename="upper"
):
    """docs/oauth.md explains each."""

    authorization_servers: Annotated[tuple[Issuer, ...], msgspec.Meta(min_length=1)] = ()
    authentication_class: Any = None
    read_scope: Scope = READ_SCOPE
    write_scope: Scope = WRITE_SCOPE
    initial_scopes: tuple[Scope, ...] = ()

    @property
    def uses_toolkit(self) -> bool:
        return not self.authorization_servers


_DEFAULTS = OAuthOptions()


def read_options(value: bool | dict[str, Any]) -> OAuthOptions:
    if isinstance(value, bool):
        return _DEFAULTS
    given = {key.upper(): item for key, item in value.items()}
    try:
        if isinstance(path := given.get("AUTHENTICATION_CLASS"), str):
            given["AUTHENTICATION_CLASS"] = import_string(path)
        options = msgspec.convert(given, OAuthOptions)
    except (msgspec.ValidationError, ImportError) as error:
        raise _bad_value(str(error)) from error
    if not isinstance(options.authentication_class, type | None):
        raise _bad_value("AUTHENTICATION_CLASS must be one class, or its dotted path")
    if options.uses_toolkit and (extra := given.keys() - {"INITIAL_SCOPES"}):
        raise _bad_value(f"{min(extra)} needs AUTHORIZATION_SERVERS")
    return options


def _bad_value(problem: str) -> ConfigurationError:
    keys = ", ".join(OAuthOptions.__struct_encode_fields__)
    return ConfigurationError(
        f"DJANGO_MCP['OAUTH'] has a bad value: {problem}.",
        hint=f"Use True, or a dict with any of {keys}.",
        check_id="E101",
    )
