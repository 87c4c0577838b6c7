"""The ``DJANGO_MCP`` setting, read and validated."""

import inspect
import re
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
#: What each class in these lists must have.
_METHODS = {
    "authentication_classes": "authenticate",
    "permission_classes": "has_permission",
    "throttle_classes": "allow_request",
}
_HINTS = {
    "include": "Use a list of globs, such as ['/api/books/*'].",
    "exclude": "Use a list of globs, such as ['/api/admin/*'].",
    "allowed_origins": "Use a list such as ['https://app.example.com', 'https://*.example.com'].",
    "headers": "Use a function that takes the call's context, or its dotted path.",
}
_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://(\[[0-9a-f:]+\]|[^\s/?#@:\[\]]+)(:\d+)?/?")


def load_options(overrides: Mapping[str, Any]) -> Options:
    """Lay a server's own options, in lower case, over ``DJANGO_MCP`` and the defaults."""
    configured = getattr(settings, "DJANGO_MCP", {})
    if not isinstance(configured, Mapping):
        raise ConfigurationError("DJANGO_MCP must be a dict.", check_id="E002")
    _refuse_unknown(configured, str.upper)
    _refuse_unknown(overrides, str.lower)
    values = _defaults() | {key.lower(): value for key, value in configured.items()}
    values.update(overrides)
    cleaned = {}
    for name, value in values.items():
        try:
            cleaned[name] = _clean(name, value)
        except (msgspec.ValidationError, ValueError, ImportError, TypeError) as error:
            where = f"Server({name}=...)" if name in overrides else f"DJANGO_MCP[{name.upper()!r}]"
            raise ConfigurationError(
                f"{where} has a bad value: {error}.", hint=_hint(name), check_id="E002"
            ) from error
    return Options(**cleaned)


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
    value = msgspec.convert(str(value) if isinstance(value, Promise) else value, _TYPES[name])
    if name in _METHODS:
        return tuple(_load_policy(item, _METHODS[name]) for item in value)
    if name == "headers" and value is not None:
        value = _load_callable(value)
        inspect.signature(value).bind("context")
    if name == "allowed_origins":
        for origin in value:
            if not _ORIGIN.fullmatch(origin):
                raise ValueError(f"{origin!r} is not an origin")
    if name == "bus" and value is not None:
        open_bus(value)
    return value


def _load_policy(value: Any, method: str) -> Any:
    loaded = _load_callable(value)
    # Permissions joined by | or & are no class.
    if isinstance(loaded, type) and not hasattr(loaded, method):
        raise TypeError(f"{loaded.__name__} has no {method}()")
    return loaded


def _load_callable(value: Any) -> Any:
    loaded = import_string(value) if isinstance(value, str) else value
    if not callable(loaded):
        raise TypeError(f"{value!r} is not callable")
    return loaded


def _hint(name: str) -> str:
    described = msgspec.inspect.type_info(_TYPES[name])
    if isinstance(described, msgspec.inspect.LiteralType):
        return f"Use one of {', '.join(map(repr, described.values))}."
    if name in _METHODS:
        return "Use a list of classes, or of their dotted paths."
    if name in _HINTS:
        return _HINTS[name]
    return f"Leave it out for the default, {getattr(Options(**_defaults()), name)!r}."
