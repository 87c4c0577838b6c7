"""The frozen records that the decorators leave on views."""

from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, Literal, TypeVar

import msgspec

ATTRIBUTE = "mcp_marks"
STANDARD_ACTIONS = ("list", "create", "retrieve", "update", "partial_update", "destroy")

Name = Annotated[str, msgspec.Meta(pattern=r"\A[A-Za-z0-9_-]{1,64}\Z")]
Method = Literal["GET", "POST", "PUT", "PATCH", "DELETE"]
# A str, or a lazy translation that is resolved only when the text is published.
Text = Any
Completer = Iterable[str] | Callable[[Any, str], Iterable[Any]]


class RouteMark(msgspec.Struct, frozen=True, kw_only=True):
    """What ``describe_route`` was told. ``None`` leaves a field to the next mark out."""

    name: Name | None = None
    prefix: Name | None = None
    title: Text = None
    summary: Text = None
    description: Text = None
    tags: tuple[str, ...] | None = None
    actions: tuple[str, ...] | None = None
    methods: tuple[Method, ...] | None = None
    exclude: bool | None = None
    query: Any = None
    body: Any = None
    headers: tuple[str, ...] | None = None
    output: Any = None
    read_only: bool | None = None
    destructive: bool | None = None
    idempotent: bool | None = None
    open_world: bool | None = None
    arguments: Literal["flat", "nested"] | None = None
    pinned: bool | None = None
    confirm: bool | None = None
    progress: bool | None = None


class ResourceMark(msgspec.Struct, frozen=True, kw_only=True):
    """What ``describe_resource`` was told."""

    uri: str
    name: Name | None = None
    title: Text = None
    description: Text = None
    mime_type: str | None = None
    audience: tuple[Literal["user", "assistant"], ...] | None = None
    priority: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None
    complete: Mapping[str, Any] = {}


class PromptMark(msgspec.Struct, frozen=True, kw_only=True):
    """What ``describe_prompt`` was told."""

    name: Name
    title: Text = None
    description: Text = None
    query: Any = None
    complete: Mapping[str, Any] = {}


Mark = RouteMark | ResourceMark | PromptMark
M = TypeVar("M", RouteMark, ResourceMark, PromptMark)


def attach(target: Any, mark: Mark) -> None:
    setattr(target, ATTRIBUTE, (*marks_on(target), mark))


def marks_on(target: Any) -> tuple[Mark, ...]:
    """Return the marks on this very object, innermost first, and none that it inherits."""
    marks: tuple[Mark, ...] = getattr(target, "__dict__", {}).get(ATTRIBUTE, ())
    return marks
