"""``describe_route``, ``describe_resource`` and ``describe_prompt``.

Each only attaches a record, so it may go above or below any other decorator.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypedDict, TypeVar, Unpack, overload

import msgspec
from django.core.exceptions import ImproperlyConfigured
from django.utils.functional import Promise
from rest_framework.serializers import BaseSerializer, ListSerializer

from django_mcp.exceptions import suggestion
from django_mcp.marks import (
    STANDARD_ACTIONS,
    Completer,
    M,
    Mark,
    PromptMark,
    ResourceMark,
    RouteMark,
    attach,
)
from django_mcp.uri_templates import URITemplate

View = TypeVar("View", bound=Callable[..., Any])
Text = str | Promise
Shape = type[BaseSerializer[Any]] | BaseSerializer[Any] | dict[str, Any]

_HEADER_NAME = re.compile(r"[A-Za-z0-9-]+")
# Headers that say who is calling, from where, or how to read the request.
_RESERVED_HEADER = re.compile(
    r"authorization|cookie|host|origin|referer|accept|accept-encoding|range|via|forwarded"
    r"|transfer-encoding|remote-user|x-csrftoken|x-real-ip|.*(client|connecting)-ip|x-http-method"
    r"|.*method-override|(content|proxy|mcp|x-forwarded|x-original)-.*",
    re.IGNORECASE,
)


class RouteOptions(TypedDict, total=False):
    name: str
    prefix: str
    title: Text
    summary: Text
    description: Text
    tags: Sequence[str]
    actions: Sequence[str]
    methods: Sequence[str]
    exclude: bool
    query: Shape
    body: Shape
    headers: Sequence[str]
    output: bool | type[BaseSerializer[Any]] | BaseSerializer[Any]
    read_only: bool
    destructive: bool
    idempotent: bool
    open_world: bool
    arguments: Literal["flat", "nested"]
    pinned: bool
    confirm: bool
    progress: bool


class ResourceOptions(TypedDict, total=False):
    name: str
    title: Text
    description: Text
    mime_type: str
    audience: Sequence[Literal["user", "assistant"]]
    priority: float
    complete: Mapping[str, Completer]


class PromptOptions(TypedDict, total=False):
    title: Text
    description: Text
    query: Shape
    complete: Mapping[str, Completer]


@overload
def describe_route(view: View, /) -> View: ...
@overload
def describe_route(**options: Unpack[RouteOptions]) -> Callable[[View], View]: ...
def describe_route(view: Any = None, /, **options: Any) -> Any:
    """Make tools of a view class, a handler, an ``@action`` or an ``@api_view``."""
    if isinstance(options.get("methods"), list | tuple | set):
        options["methods"] = [str(method).upper() for method in options["methods"]]
    mark = _build(RouteMark, "describe_route", options)
    for header in mark.headers or ():
        if not _HEADER_NAME.fullmatch(header) or _RESERVED_HEADER.fullmatch(header):
            raise ImproperlyConfigured(f"describe_route: no argument may set the {header} header.")
    return _decorator(mark) if view is None else _decorator(mark)(view)


def describe_resource(uri: str, **options: Unpack[ResourceOptions]) -> Callable[[View], View]:
    """Serve a GET view as the resource at ``uri``, whose variables fill its path and query."""
    mark = _build(ResourceMark, "describe_resource", {"uri": uri, **options})
    try:
        variables = URITemplate(uri).variables
    except ValueError as error:
        raise ImproperlyConfigured(f"describe_resource: {error}.") from None
    for name in mark.complete.keys() - set(variables):
        raise ImproperlyConfigured(f"describe_resource: {uri} has no variable {name!r}.")
    return _decorator(mark)


def describe_prompt(name: str, **options: Unpack[PromptOptions]) -> Callable[[View], View]:
    """Serve a GET view that returns a string or a list of messages as a prompt."""
    return _decorator(_build(PromptMark, "describe_prompt", {"name": name, **options}))


def _decorator(mark: Mark) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        if not callable(view):
            raise ImproperlyConfigured(f"{view!r} is not a view. Give options by keyword.")
        if isinstance(mark, RouteMark) and isinstance(view, type):
            _check_actions(view, mark)
        attach(view, mark)
        return view

    return decorate


def _check_actions(view_class: type, mark: RouteMark) -> None:
    """Refuse a misspelt action, which beside ``exclude=True`` would leave the real one open."""
    for action in mark.actions or ():
        # A base class may name the standard actions of its subclasses.
        if action not in STANDARD_ACTIONS and not hasattr(view_class, action):
            hint = suggestion(action, {*STANDARD_ACTIONS, *vars(view_class)})
            message = f"describe_route: {view_class.__name__} has no action {action!r}. {hint}"
            raise ImproperlyConfigured(message.strip())


def _build(kind: type[M], decorator: str, options: dict[str, Any]) -> M:
    for option, value in options.items():
        if option not in kind.__struct_fields__:
            hint = suggestion(option, kind.__struct_fields__)
            raise ImproperlyConfigured(f"{decorator} has no option {option!r}. {hint}".strip())
        if value is not None and (wanted := _wanted_instead(option, value)):
            raise ImproperlyConfigured(f"{decorator}: {option} must be {wanted}, not {value!r}.")
    try:
        return msgspec.convert(options, kind)
    except msgspec.ValidationError as error:
        raise ImproperlyConfigured(f"{decorator}: {error}.") from None


def _wanted_instead(option: str, value: Any) -> str | None:
    """Check the options whose types msgspec cannot express."""
    is_serializer = issubclass(value if isinstance(value, type) else type(value), BaseSerializer)
    match option:
        case "title" | "summary" | "description" if not isinstance(value, Text):
            return "text"
        case "query" | "body" if not (is_serializer or _is_json_schema(value)):
            return "a serializer or a valid JSON Schema"
        case "query" if isinstance(value, dict) and value.get("type") != "object":
            return 'a schema with "type": "object"'
        case "query" if isinstance(value, ListSerializer):
            return "a serializer of one object"
        case "output" if not (is_serializer or isinstance(value, bool)):
            return "True or a serializer"
        case "complete" if not _is_completer_map(value):
            return "a dict from each name to a list or a function"
    return None


def _is_json_schema(value: Any) -> bool:
    from jsonschema import Draft202012Validator as Validator

    # Descriptions may be lazy translations, which must not be resolved during an import.
    plain = msgspec.to_builtins(value, enc_hook=lambda lazy: "")
    return isinstance(value, dict) and Validator(Validator.META_SCHEMA).is_valid(plain)


def _is_completer_map(value: Any) -> bool:
    return isinstance(value, Mapping) and all(
        callable(item) or isinstance(item, list | tuple) for item in value.values()
    )
