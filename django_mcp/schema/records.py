"""What is known of an operation, in terms that owe nothing to OpenAPI."""

from typing import Any, Literal

from msgspec import Struct

Schema = dict[str, Any]
Location = Literal["path", "query", "header", "body"]


class Declarations(Struct, frozen=True, kw_only=True):
    """What ``@extend_schema`` says that decides whether a route is a tool, and its name."""

    excluded: bool = False
    operation_id: str | None = None


class Documentation(Struct, frozen=True, kw_only=True):
    summary: str
    description: str
    tags: tuple[str, ...]
    #: Whether the text is the handler's, and not that of the view as a whole.
    is_own: bool
    #: Whether the same handler serves other routes too.
    handler_is_reused: bool
    deprecated: bool


class Parameter(Struct, frozen=True, kw_only=True):
    #: The name on the request; for a path, the name of the pattern's group.
    name: str
    location: Location
    schema: Schema
    required: bool = False
    #: What joins a list's items in one value. None repeats the key.
    separator: str | None = None
    deep_object: bool = False


class Body(Struct, frozen=True, kw_only=True):
    schema: Schema
    media_types: tuple[str, ...]
    required: bool = False
    #: False where nothing says what it holds.
    declared: bool = True
    #: Whether the parser takes the serializer's fields out of a larger document.
    enveloped: bool = False
    read_only_fields: frozenset[str] = frozenset()
    serializer: Any = None
    #: The serializers that it stands for, if it is a proxy for several.
    alternatives: tuple[Any, ...] = ()
    #: The JSON Schema given to ``describe_route``, as written.
    written: Schema | None = None


class Operation(Struct, frozen=True, kw_only=True):
    parameters: tuple[Parameter, ...]
    body: Body | None
    #: The JSON Schema given to ``describe_route`` for the query, as written.
    written_query: Schema | None
    output: Schema | None
    #: Whether the view is known to answer with a list of rows.
    is_list: bool
    warnings: tuple[str, ...]
