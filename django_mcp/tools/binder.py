"""Sorting a call's arguments into the parts of a request."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from msgspec import UNSET

from django_mcp.exceptions import ArgumentError, quoted, suggestion
from django_mcp.routes.route import Route
from django_mcp.schema.records import Operation, Parameter
from django_mcp.tools.coercion import coerce
from django_mcp.tools.layout import WHOLE_BODY, Group, Layout, takes_any_key
from django_mcp.tools.parameters import ParameterWriter, as_text
from django_mcp.tools.validation import Validator
from django_mcp.tools.window import EVERYTHING, WINDOW_ARGUMENTS, Window, read_window

_MOST_NAMES_LISTED = 30


@dataclass(slots=True)
class Bound:
    path: dict[str, str] = field(default_factory=dict)
    query: list[tuple[str, str]] = field(default_factory=list)
    headers: dict[str, str] = field(default_factory=dict)
    body: Any = UNSET
    #: Body keys that the schema lacks, each with the group it was found in. The caller's own
    #: serializer may still take them.
    strangers: dict[str, Group] = field(default_factory=dict)
    window: Window = EVERYTHING


class Binder:
    def __init__(self, route: Route, operation: Operation, *, nested: bool, writes: bool) -> None:
        self.route = route
        self.operation = operation
        self.writes = writes
        self.layout = Layout(route, operation, nested=nested)
        self._writers: dict[int, ParameterWriter] = {}

    def bind(self, arguments: dict[str, Any]) -> Bound:
        """Raise ArgumentError for what no request could carry faithfully."""
        bound, root = Bound(), self.layout.root
        if self.layout.takes_window and ("_fields" in arguments or "_offset" in arguments):
            ours = {
                k: arguments[k]
                for k in WINDOW_ARGUMENTS
                if k in arguments and k not in root.members
            }
            bound.window = read_window(ours)
            arguments = {key: value for key, value in arguments.items() if key not in ours}
        self._bind_group(root, arguments, bound)
        if self._body_validator is not None and not bound.strangers and bound.body is not UNSET:
            self._body_validator.check(bound.body, "The body")
        return bound

    @cached_property
    def _body_validator(self) -> Validator | None:
        # A serializer judges its own body. Behind a JSON Schema there may be nobody to.
        body = self.operation.body
        if body is None or body.written is None or "binary" in as_text(body.written):
            return None
        return Validator(body.written)

    def _bind_group(self, group: Group, given: dict[str, Any], bound: Bound) -> None:
        if group.body is not None:
            bound.body = {}
        for key, value in given.items():
            member = group.members.get(key)
            if isinstance(member, Parameter):
                self._bind_parameter(key, member, value, bound)
            elif member is None:
                self._bind_stranger(group, key, value, bound)
            else:
                self._bind_group(member, _as_object(key, value), bound)
        for key, member in group.members.items():
            if key in given:
                continue
            if isinstance(member, Group):
                self._bind_group(member, {}, bound)
            # The serializer says best which of its own fields are missing.
            elif member.required and member.location != "body":
                raise ArgumentError(f"{key!r} is required.")

    def _bind_parameter(self, key: str, parameter: Parameter, value: Any, bound: Bound) -> None:
        if parameter.location == "body":
            if parameter.name != WHOLE_BODY:
                bound.body[parameter.name] = coerce(value, parameter.schema)
            elif value is not None:
                bound.body = coerce(value, parameter.schema)
            return
        writer = self._writers.get(id(parameter))
        if writer is None:
            writer = ParameterWriter(key, parameter, writes=self.writes)
            self._writers[id(parameter)] = writer
        pairs = writer.pairs(value)
        if parameter.location == "query":
            bound.query += pairs
        else:
            (bound.path if parameter.location == "path" else bound.headers).update(pairs)

    def _bind_stranger(self, group: Group, key: str, value: Any, bound: Bound) -> None:
        if group.rest == "query":
            parameter = Parameter(name=key, location="query", schema={"items": {}})
            bound.query += ParameterWriter(key, parameter, writes=self.writes).pairs(value)
            return
        if group.body is None:
            raise unknown_argument(key, group)
        bound.body.setdefault(key, value)
        # An object that was fetched can be sent back whole, as over HTTP.
        echoed = key in group.body.read_only_fields and self.route.method != "PATCH"
        if not echoed and not takes_any_key(group.body):
            bound.strangers[key] = group


def _as_object(key: str, value: Any) -> dict[str, Any]:
    value = coerce(value, {"anyOf": [{"type": "object"}, {"type": "null"}]})
    if value is not None and not isinstance(value, dict):
        raise ArgumentError(f"{key!r} must be an object.")
    return value or {}


def unknown_argument(key: str, group: Group) -> ArgumentError:
    homes = [
        outer
        for outer, entry in group.members.items()
        if isinstance(entry, Group) and key in entry.members
    ]
    if homes:
        advice = f"Put it inside {homes[0]!r}."
    elif not (advice := suggestion(key, group.members)):
        names = list(group.members)[:_MOST_NAMES_LISTED]
        more = " and more" if len(group.members) > len(names) else ""
        advice = f"The arguments are {', '.join(names)}{more}." if names else "There are none."
    return ArgumentError(f"Unknown argument {quoted(key)}. {advice}")
