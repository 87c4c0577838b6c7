"""The ``DJANGO_MCP`` setting, read and validated."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal

import msgspec
from django.conf import settings
from django.utils.functional import Promise
from django.utils.module_loading import import_string

from django_mcp.bus import open_bus
from django_mcp.exceptions import ConfigurationError, suggestion

MEBIBYTE = 1024 * 1024

Size = Annotated[int, msgspec.Meta(ge=1)]
# Below this, a result has no room for the note that says how to read the rest.
ResultSize = Annotated[int, msgspec.Meta(ge=500)]


class Options(msgspec.Struct, frozen=True, kw_only=True):
    """One server's settings. docs/settings.md explains each."""

    name: str = "Django"
    version: str = "0"
    instructions: str = ""

    expose: Literal["annotated", "described", "all"] = "annotated"
    include: tuple[str, ...] | None = None
    exclude: tuple[str, ...] = ()
    read_only: bool = False
    tool_names: Literal["path", "operation_id"] = "path"
    arguments: Literal["flat", "nested"] = "flat"
    catalog: Literal["auto", "full", "search"] = "auto"
    api_version: str | None = None

    authentication_classes: tuple[Any, ...] = ()
    permission_classes: tuple[Any, ...] = ()
    throttle_classes: tuple[Any, ...] = ()
    allowed_origins: tuple[str, ...] = ()
    legacy_clients: bool = True
    oauth: bool | dict[str, Any] = False

    max_request_bytes: Size = 4 * MEBIBYTE
    max_response_bytes: Size = 16 * MEBIBYTE
    max_result_bytes: ResultSize | None = 40_000

    headers: Any = None

    bus: str | None = None
    max_listeners: Size = 1000
    max_wsgi_listeners: Annotated[int, msgspec.Meta(ge=0)] = 1


_TYPES = {field.name: field.type for field in msgspec.structs.fields(Options)}
_FROM_SPECTACULAR = {"name": "TITLE", "version": "VERSION", "instructions": "DESCRIPTION"}


def load_options(overrides: Mapping[str, Any]) -> Options:
    """Lay a server's own options, in lower case, over ``DJANGO_MCP`` and the defaults."""
    configured = getattr(settings, "DJANGO_MCP", {})
    if not isinstance(configured, Mapping):
        raise ConfigurationError("DJANGO_MCP must be a dict.", check_id="E002")
    _refuse_unknown(configured, str.upper)
    _refuse_unknown(overrides, str.lower)
    values = _defaults() | {key.lower(): value for key, value in configured.items()}
    values.update(overrides)
    return Options(**{name: _clean(name, value) for name, value in values.items()})


def _defaults() -> dict[str, Any]:
    from rest_framework.settings import api_settings

    spectacular = getattr(settings, "SPECTACULAR_SETTINGS", {})
    return {
        "authentication_classes": api_settings.DEFAULT_AUTHENTICATION_CLASSES,
        "permission_classes": ["rest_framework.permissions.IsAuthenticated"],
        **{
            name: str(spectacular[key])
            for name, key in _FROM_SPECTACULAR.items()
            if spectacular.get(key)
        },
    }


def _refuse_unknown(given: Mapping[str, Any], spell: Callable[[str], str]) -> None:
    known = [spell(name) for name in _TYPES]
    for key in given:
        if key not in known:
            raise ConfigurationError(
                f"{key!r} is not a DJANGO_MCP setting.",
                hint=suggestion(spell(str(key)), known) or f"The settings are {', '.join(known)}.",
                check_id="E001",
            )


def _clean(name: str, value: Any) -> Any:
    try:
        value = msgspec.convert(str(value) if isinstance(value, Promise) else value, _TYPES[name])
        if name.endswith("_classes"):
            return tuple(_load_callable(item) for item in value)
        if name == "headers" and value is not None:
            return _load_callable(value)
        if name == "bus" and value is not None:
            open_bus(value)
    except (msgspec.ValidationError, ValueError, ImportError, TypeError) as error:
        raise ConfigurationError(
            f"DJANGO_MCP[{name.upper()!r}] has a bad value: {error}.",
            hint=_choices(name),
            check_id="E002",
        ) from error
    return value


def _load_callable(value: Any) -> Any:
    loaded = import_string(value) if isinstance(value, str) else value
    if not callable(loaded):
        raise TypeError(f"{value!r} is not callable")
    return loaded


def _choices(name: str) -> str:
    described = msgspec.inspect.type_info(_TYPES[name])
    if isinstance(described, msgspec.inspect.LiteralType):
        return f"Use one of {', '.join(map(repr, described.values))}."
    return f"Leave it out for the default, {getattr(Options(), name)!r}."
