"""Where each of a tool's arguments goes in the request."""

import re
from collections.abc import Iterable, Mapping
from hashlib import sha256
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from django_mcp.routes.route import Route
from django_mcp.schema.portable import PORTABLE_KEY, portable
from django_mcp.schema.records import Body, Location, Operation, Parameter, Schema
from django_mcp.schema.simplify import has_upload, types_of
from django_mcp.tools.arguments import clues
from django_mcp.tools.arguments.window import WINDOW_ARGUMENTS

#: The name of the parameter that stands for a body that is not split into fields.
WHOLE_BODY = ""

_GROUP_KEYS: dict[Location, str] = {
    "path": "params",
    "query": "query",
    "header": "headers",
    "body": "body",
}
_COMPOSITES = {"allOf", "anyOf", "oneOf", "if", "$ref", "patternProperties"}
_MANY: Schema = {
    "type": "array",
    "items": {"type": "object"},
    "description": "To send many at once: a list of objects with the same fields, in their place.",
}
_HOW_TO_SEND_A_FILE = 'A file is {"filename", "content_base64"}.'


class Group(Struct, frozen=True):
    """An object of arguments: the root, or one that holds all those of one location."""

    members: dict[str, "Parameter | Group"] = {}
    #: Set where the object holds the body's fields.
    body: Body | None = None
    #: Set where a key that names no member goes into the query.
    rest: Literal["query"] | None = None

    @property
    def required(self) -> bool:
        return any(member.required for member in self.members.values())

    def schema(self) -> Schema:
        properties = {
            key: member.schema() if isinstance(member, Group) else portable(member.schema)
            for key, member in self.members.items()
        }
        required = [key for key, member in self.members.items() if member.required]
        return {
            "type": "object",
            "properties": properties,
            **({"required": required} if required else {}),
            "additionalProperties": self.rest is not None,
        }


class Layout:
    def __init__(self, route: Route, operation: Operation, *, nested: bool, writes: bool) -> None:
        self.takes_window = route.method == "GET"
        self._writes = writes
        self.body = operation.body and _with_files_explained(operation.body)
        #: Whether a list may stand in for the declared object, and the schema says so.
        self.offers_lists = (
            self.body is not None
            and self.body.written is None
            and _is_plain_object(self.body)
            and clues.takes_lists(route)
        )
        self._written = None if nested else _only_written_input(operation)
        if self._written is None:
            self.root = self._arrange(route, operation, nested)
        else:
            # Its keys are as written, portable or not.
            inputs = operation.parameters if self.body is None else _fields_of(self.body)
            self.root = Group({p.name: p for p in inputs}, self.body, _rest_of(operation))

    def input_schema(self) -> Schema:
        if self._written is not None:
            return self._written
        schema = self.root.schema()
        if self.offers_lists:
            self._offer_list(schema)
        schema["properties"] |= self.window_arguments
        return schema

    @property
    def window_arguments(self) -> dict[str, Schema]:
        if not self.takes_window:
            return {}
        # To go on from an offset is to call the view again.
        unsafe = {"_offset"} if self._writes else set()
        return {key: schema for key, schema in WINDOW_ARGUMENTS.items() if key not in unsafe}

    def address_of(self, location: Location, name: str) -> tuple[str, ...] | None:
        """Return the keys that lead to a request's parameter among the arguments."""
        return _address_in(self.root, location, name)

    def _arrange(self, route: Route, operation: Operation, nested: bool) -> Group:
        def located(location: Location) -> Iterable[Parameter]:
            return (p for p in operation.parameters if p.location == location)

        groups: dict[Location, Group] = {
            "path": Group(_keyed(located("path"), route.parameters)),
            "query": Group(_keyed(located("query"), {}), rest=_rest_of(operation)),
            "header": Group(_keyed(located("header"), {})),
        }
        body = self.body
        if body is not None and _is_plain_object(body):
            groups["body"] = Group(_keyed(_fields_of(body), {}), body)
        boxed = set(groups) if nested else self._clashing(groups, route.method)
        members: dict[str, Parameter | Group] = {}
        for location, group in groups.items():
            if location not in boxed:
                members |= group.members
        for location, group in groups.items():
            if location in boxed and (group.members or group.body or group.rest):
                members[_unused(_GROUP_KEYS[location], members)] = group
        if body is not None and "body" not in groups:
            members[_unused("body", members)] = Parameter(
                name=WHOLE_BODY, location="body", schema=body.schema, required=body.required
            )
        flat = groups.keys() - boxed
        rest = groups["query"].rest if "query" in flat else None
        return Group(members, body if "body" in flat else None, rest)

    def _clashing(self, groups: Mapping[Location, Group], method: str) -> set[Location]:
        """Choose the locations whose arguments go under a key of their own. The path's never do."""
        reserved = {*groups["path"].members, *(WINDOW_ARGUMENTS if self.takes_window else ())}
        if self.offers_lists or (self.body is not None and "body" not in groups):
            reserved.add("body")
        boxed: set[Location] = set()
        # A DELETE's fields would be mistaken for what to delete by. An open query takes any key.
        if "body" in groups and (method == "DELETE" or groups["query"].rest):
            boxed.add("body")
        # The key of a new box may clash in its turn.
        while clashing := _first_clash(groups, boxed, reserved):
            boxed.add(clashing)
        return boxed

    def _offer_list(self, schema: Schema) -> None:
        properties = schema["properties"]
        for key, member in self.root.members.items():
            if isinstance(member, Group) and member.body is not None:
                properties[key] = {"anyOf": [properties[key], _MANY]}
            elif isinstance(member, Parameter) and member.location == "body" and member.required:
                # A client that validates would refuse a list that came without this field.
                schema["required"].remove(key)
                described = properties[key].get("description", "")
                properties[key]["description"] = f"Required. {described}".strip()
        if self.root.body is not None:
            properties["body"] = _MANY
        if schema.get("required") == []:
            del schema["required"]


def takes_any_key(body: Body) -> bool:
    return body.written is not None and (_is_open(body.written) or "properties" not in body.written)


def _is_open(written: Schema) -> bool:
    """Whether a JSON Schema from ``describe_route`` is meant to take keys that it does not list."""
    return written.get("additionalProperties", bool(_COMPOSITES & written.keys())) is not False


def _rest_of(operation: Operation) -> Literal["query"] | None:
    return "query" if _is_open(operation.written_query or {}) else None


def _first_clash(
    groups: Mapping[Location, Group], boxed: set[Location], reserved: set[str]
) -> Location | None:
    taken = reserved | {_GROUP_KEYS[location] for location in boxed}
    for location, group in groups.items():
        if location != "path" and location not in boxed:
            if not taken.isdisjoint(group.members):
                return location
            taken |= group.members.keys()
    return None


def _address_in(group: Group, location: Location, name: str) -> tuple[str, ...] | None:
    for key, member in group.members.items():
        if isinstance(member, Group):
            if inner := _address_in(member, location, name):
                return (key, *inner)
        elif (member.location, member.name) == (location, name):
            return (key,)
    return None


def _only_written_input(operation: Operation) -> Schema | None:
    """Return the JSON Schema from ``describe_route``, if the tool takes nothing else."""
    body, query = operation.body, operation.written_query
    if body is None:
        listed = (query or {}).get("properties", {})
        alone = all(p.location == "query" and p.name in listed for p in operation.parameters)
        return query if alone else None
    if body.written is None or operation.parameters or body.written.get("type") != "object":
        return None
    # A file is written as a binary string, and given as an object.
    return None if has_upload(body.schema) or query is not None else body.written


def _is_plain_object(body: Body) -> bool:
    schema = body.schema
    return (
        types_of(schema) == {"object"}
        and "properties" in schema
        and "additionalProperties" not in schema
        and not takes_any_key(body)
    )


def _with_files_explained(body: Body) -> Body:
    """Say how a file is given, where the body is undeclared and its view reads no JSON."""
    if body.declared or any("json" in kind for kind in body.media_types):
        return body
    if "multipart/form-data" in body.media_types:
        described = f"{body.schema.get('description', '')} {_HOW_TO_SEND_A_FILE}".strip()
        return replace(body, schema={"type": "object", "description": described})
    if "*/*" in body.media_types:
        return replace(body, schema={"type": "string", "format": "binary"})
    return body


def _fields_of(body: Body) -> list[Parameter]:
    required = body.schema.get("required", ())
    return [
        Parameter(name=name, location="body", schema=schema, required=name in required)
        for name, schema in body.schema.get("properties", {}).items()
    ]


def _keyed(
    parameters: Iterable[Parameter], aliases: Mapping[str, str]
) -> dict[str, Parameter | Group]:
    named = {aliases.get(parameter.name, parameter.name): parameter for parameter in parameters}
    members: dict[str, Parameter | Group] = {}
    for name, parameter in named.items():
        key = name if PORTABLE_KEY.fullmatch(name) else _portable_key(name, {*named, *members})
        members[key] = parameter
    return members


def _portable_key(name: str, taken: set[str]) -> str:
    key = re.sub(r"[^A-Za-z0-9_.-]+", "_", name).strip("_")
    if PORTABLE_KEY.fullmatch(key) and key not in taken:
        return key
    return f"{key[:55]}_{sha256(name.encode()).hexdigest()[:8]}"


def _unused(key: str, taken: Mapping[str, object]) -> str:
    # Only a path parameter can be in the way, and that keeps its name in every tool.
    while key in taken:
        key += "_"
    return key
