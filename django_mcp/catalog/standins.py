"""The definitions of the search catalog's own tools, and the reading of their arguments."""

from typing import Annotated, Any, NamedTuple, TypeVar

import msgspec
from msgspec import Meta, Struct

from django_mcp.exceptions import ArgumentError, quoted
from django_mcp.protocol.codec import JSONObject
from django_mcp.tools.arguments.coercion import coerce

DEFAULT_LIMIT = 5
HIGHEST_LIMIT = 50
LONGEST_QUERY = 1000


class Names(NamedTuple):
    search: str = "search_tools"
    describe: str = "describe_tool"
    read: str = "call_read_tool"
    write: str = "call_write_tool"


class Search(Struct):
    query: Annotated[str, Meta(max_length=LONGEST_QUERY)]
    limit: Annotated[int, Meta(ge=1, le=HIGHEST_LIMIT)] = DEFAULT_LIMIT


class Describe(Struct):
    name: str
    offset: Annotated[int, Meta(ge=0)] = msgspec.field(default=0, name="_offset")


class Call(Struct):
    name: str
    arguments: dict[str, Any] = {}


Arguments = TypeVar("Arguments", Search, Describe, Call)

_SCHEMAS: dict[str, JSONObject] = {
    "query": {
        "type": "string",
        "description": 'One thing to do, in plain words, such as "rename a customer".',
        "maxLength": LONGEST_QUERY,
    },
    "limit": {"type": "integer", "minimum": 1, "maximum": HIGHEST_LIMIT, "default": DEFAULT_LIMIT},
    "name": {"type": "string", "description": "A tool's name, from a search."},
    "_offset": {"type": "integer", "description": "Only where _mcp.next gives it."},
    "arguments": {
        "type": "object",
        "description": "That tool's own arguments.",
        "additionalProperties": True,
    },
}


def definitions(names: Names, areas: str, *, writes: bool) -> list[JSONObject]:
    callers = f"{names.read} or {names.write}" if writes else names.read
    search = (
        "Find the tools of this API, best first. Start here, then get a tool's arguments from "
        f"{names.describe} and run it with {callers}."
    )
    read = (
        "Run a tool that only reads. To keep a result small, put _fields (a list of field names) "
        "among the arguments. If a result has _mcp.next, pass that as the arguments to get more."
    )
    write = "Run a tool that creates, changes or deletes something."
    return [
        _define(names.search, f"{search} Areas: {areas}." if areas else search, Search),
        _define(names.describe, "Get a tool's full description and its arguments.", Describe),
        _define(names.read, read, Call),
        *([_define(names.write, write, Call, read_only=False)] if writes else []),
    ]


def _define(
    name: str, description: str, shape: type[Struct], *, read_only: bool = True
) -> JSONObject:
    keys = shape.__struct_encode_fields__
    return {
        "name": name,
        "description": description,
        "inputSchema": {
            "type": "object",
            "properties": {key: _SCHEMAS[key] for key in keys},
            "required": [keys[0]],
            "additionalProperties": False,
        },
        "annotations": {
            "readOnlyHint": read_only,
            "destructiveHint": not read_only,
            "idempotentHint": read_only,
            "openWorldHint": False,
        },
    }


def read_arguments(given: dict[str, Any], shape: type[Arguments]) -> Arguments:
    keys = shape.__struct_encode_fields__
    for key in given:
        if key not in keys:
            advice = "Put it inside 'arguments'." if shape is Call else f"Use {' and '.join(keys)}."
            raise ArgumentError(f"Unknown argument {quoted(key)}. {advice}")
    # Models fill an argument that they have no use for with null, "null", "", 0 or [].
    values = {key: coerce(value, {"type": _SCHEMAS[key]["type"]}) for key, value in given.items()}
    values = {k: v for k, v in values.items() if v and (k == keys[0] or v != "null")}
    try:
        return msgspec.convert(values, shape)
    except msgspec.ValidationError as error:
        raise ArgumentError(f"{error}. Correct that and call again.") from None
