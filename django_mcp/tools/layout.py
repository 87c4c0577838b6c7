"""Where each of a tool's arguments goes in the request."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from hashlib import sha256

from django_mcp.routes.route import Route
from django_mcp.schema.portable import PORTABLE_KEY, portable
from django_mcp.schema.records import Body, Location, Operation, Parameter, Schema
from django_mcp.schema.simplify import types_of
from django_mcp.tools.window import WINDOW_ARGUMENTS

_GROUP_KEYS: dict[Location, str] = {
    "path": "params",
    "query": "query",
    "header": "headers",
    "body": "body",
}
_COMPOSITES = {"allOf", "anyOf", "oneOf", "if", "$ref", "patternProperties"}


@dataclass(frozen=True, slots=True)
class Group:
    """An object of arguments: the root, or one that holds all those of one location."""

    members: dict[str, "Parameter | Group"] = field(default_factory=dict)
    #: Where a key goes that names no member, if it is not refused at once.
    rest: Location | None = None
    #: Set where the object is the body itself.
    body: Body | None = None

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
            "additionalProperties": False,
        }


#: The name of the parameter that stands for a body that is not split into fields.
WHOLE_BODY = ""


class Layout:
    def __init__(self, route: Route, operation: Operation, *, nested: bool) -> None:
        self.takes_window = route.method == "GET"
        self._written = None if nested else _only_written_input(operation)
        self.root = self._arrange(route, operation, nested)

    def input_schema(self) -> Schema:
        if self._written is not None:
            return self._written
        schema = self.root.schema()
        if self.takes_window:
            schema["properties"] |= WINDOW_ARGUMENTS
        return schema

    def address_of(self, location: Location, name: str) -> tuple[str, ...] | None:
        """Return the keys that lead to a request's parameter among the arguments."""
        for outer, entry in self.root.members.items():
            inside = entry.members.items() if isinstance(entry, Group) else [("", entry)]
            for key, member in inside:
                if isinstance(member, Parameter) and (member.location, member.name) == (
                    location,
                    name,
                ):
                    return (outer, key) if key else (outer,)
        return None

    def _arrange(self, route: Route, operation: Operation, nested: bool) -> Group:
        groups = {
            location: Group(self._keyed(p for p in operation.parameters if p.location == location))
            for location in ("query", "header")
        }
        path = (p for p in operation.parameters if p.location == "path")
        groups = {"path": Group(self._keyed(path, route.parameters)), **groups}
        if self._written is not None and self._written is operation.written_query:
            return Group(groups["query"].members, "query" if _is_open(self._written) else None)
        body = operation.body
        if body is not None and (self._written is not None or _is_plain_object(body)):
            groups["body"] = Group(self._keyed(_fields_of(body)), "body", body)
        if self._written is not None:
            return groups["body"]
        whole = body is not None and "body" not in groups
        boxed = set(groups) if nested else self._clashing(groups, whole, route.method)
        members: dict[str, Parameter | Group] = {}
        for location, group in groups.items():
            if location not in boxed:
                members |= group.members
        for location, key in _GROUP_KEYS.items():
            if location in boxed and (groups[location].members or location == "body"):
                members[_unused(key, members)] = groups[location]
        if body is not None and whole:
            members[_unused("body", members)] = Parameter(
                name=WHOLE_BODY, location="body", schema=body.schema, required=body.required
            )
        flat_body = "body" in groups and "body" not in boxed
        return Group(members, "body", body) if flat_body else Group(members)

    def _clashing(self, groups: Mapping[str, Group], whole_body: bool, method: str) -> set[str]:
        """Choose the locations whose arguments go under a key of their own. The path's never do."""
        # The fields of a DELETE's body would be mistaken for what to delete by.
        boxed = {"body"} & groups.keys() if method == "DELETE" else set()
        while True:
            taken = {_GROUP_KEYS[location] for location in _GROUP_KEYS if location in boxed}
            taken |= {"body"} if whole_body else set()
            taken |= {*groups["path"].members, *(WINDOW_ARGUMENTS if self.takes_window else ())}
            for location, group in groups.items():
                if location != "path" and location not in boxed:
                    if not taken.isdisjoint(group.members):
                        boxed.add(location)
                        break
                    taken |= group.members.keys()
            else:
                return boxed

    def _keyed(
        self, parameters: Iterable[Parameter], names: Mapping[str, str] | None = None
    ) -> dict[str, Parameter | Group]:
        named = {
            (names or {}).get(parameter.name, parameter.name): parameter for parameter in parameters
        }
        members: dict[str, Parameter | Group] = {}
        for name, parameter in named.items():
            if self._written is None and not PORTABLE_KEY.fullmatch(name):
                members[_portable_key(name, {*named, *members})] = parameter
            else:
                members[name] = parameter
        return members


def _only_written_input(operation: Operation) -> Schema | None:
    """Return the JSON Schema from ``describe_route``, if the tool takes nothing else."""
    body, query = operation.body, operation.written_query
    if body is None:
        listed = (query or {}).get("properties", {})
        alone = all(p.location == "query" and p.name in listed for p in operation.parameters)
        return query if alone else None
    if body.written is None or operation.parameters or body.written.get("type") != "object":
        return None
    return body.written


def _is_open(written: Schema) -> bool:
    extras = written.get("additionalProperties", bool(_COMPOSITES & written.keys()))
    return extras is not False


def takes_any_key(body: Body) -> bool:
    return body.written is not None and (_is_open(body.written) or "properties" not in body.written)


def _is_plain_object(body: Body) -> bool:
    schema = body.schema
    return (
        types_of(schema) == {"object"}
        and "properties" in schema
        and "additionalProperties" not in schema
        and not takes_any_key(body)
    )


def _fields_of(body: Body) -> list[Parameter]:
    required = body.schema.get("required", ())
    return [
        Parameter(name=name, location="body", schema=schema, required=name in required)
        for name, schema in body.schema.get("properties", {}).items()
    ]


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
