"""Sorting a call's arguments into the parts of a request."""

from functools import cached_property
from typing import Any

from msgspec import UNSET
from rest_framework.settings import api_settings

from django_mcp.exceptions import ArgumentError, quoted
from django_mcp.routes.route import Route
from django_mcp.schema.records import Operation, Parameter
from django_mcp.schema.simplify import simplify
from django_mcp.tools.arguments.body_reader import BodyReader
from django_mcp.tools.arguments.bound import Bound
from django_mcp.tools.arguments.coercion import CONTAINER
from django_mcp.tools.arguments.layout import WHOLE_BODY, Group, Layout
from django_mcp.tools.arguments.parameters import MAX_VALUES, ParameterWriter
from django_mcp.tools.arguments.strangers import unknown_argument
from django_mcp.tools.arguments.validation import Validator
from django_mcp.tools.arguments.window import WINDOW_ARGUMENTS, read_window


class Binder:
    def __init__(self, route: Route, operation: Operation, *, nested: bool, writes: bool) -> None:
        self.route = route
        self.operation = operation
        self.writes = writes
        self.layout = Layout(route, operation, nested=nested, writes=writes)
        self._writers: dict[int, ParameterWriter] = {}

    def bind(self, arguments: dict[str, Any]) -> Bound:
        """Raise ArgumentError for what no request could carry faithfully."""
        bound, root = Bound(), self.layout.root
        if not arguments.keys().isdisjoint(WINDOW_ARGUMENTS):
            ours = self.layout.window_arguments.keys() - root.members.keys()
            bound.window = read_window({key: arguments.get(key) for key in ours})
            arguments = {key: value for key, value in arguments.items() if key not in ours}
        self._bind_group(root, arguments, bound)
        if self._written_query is not None:
            validator, beside = self._written_query
            validator.check(
                {k: v for k, v in bound.filters.items() if k not in beside}, "The query"
            )
        if self._body is not None and bound.body is not UNSET:
            self._body.read(bound, is_flat=bound.home is root)
        return bound

    @cached_property
    def _body(self) -> BodyReader | None:
        body = self.layout.body
        return None if body is None else BodyReader(self.route, body, self.layout.offers_lists)

    @cached_property
    def _written_query(self) -> tuple[Validator, set[str]] | None:
        """The query's JSON Schema, and the parameters that stand beside it: a paginator's."""
        if (written := self.operation.written_query) is None:
            return None
        listed = simplify(written, written, "readOnly").get("properties", {})
        return Validator(written), {p.name for p in self.operation.parameters} - listed.keys()

    def _bind_group(self, group: Group, given: dict[str, Any], bound: Bound) -> None:
        if group.body is not None:
            bound.body, bound.home = {}, group
        for key, value in given.items():
            member = group.members.get(key)
            if isinstance(member, Group):
                self._bind_inner_group(key, member, CONTAINER.mend(value), bound)
            elif member is None:
                self._bind_stranger(group, key, value, bound)
            elif member.location != "body":
                self._bind_parameter(self._writer_of(key, member), value, bound)
            elif member.name != WHOLE_BODY:
                _set_field(bound.body, member.name, value)
            elif value is not None or member.required:
                bound.body = value
        for key, member in group.members.items():
            if key in given:
                continue
            if isinstance(member, Group):
                self._bind_group(member, {}, bound)
            # The serializer says best which of its own fields are missing.
            elif member.required and (member.location != "body" or member.name == WHOLE_BODY):
                raise ArgumentError(f"{key!r} is required.")

    def _bind_inner_group(self, key: str, group: Group, value: Any, bound: Bound) -> None:
        if type(value) is list and group.body is not None:
            bound.body = value
        elif type(value) is dict or value in (None, ""):
            self._bind_group(group, value or {}, bound)
        else:
            raise ArgumentError(f"{key!r} must be an object.")

    def _bind_stranger(self, group: Group, key: str, value: Any, bound: Bound) -> None:
        version = self.route.versioning.query
        if group.body is not None:
            _set_field(bound.body, key, value)
        # We choose the renderer and the version.
        elif group.rest and key not in {api_settings.URL_FORMAT_OVERRIDE, *version}:
            parameter = Parameter(name=key, location="query", schema={"items": {}})
            self._bind_parameter(ParameterWriter(key, parameter, writes=self.writes), value, bound)
        else:
            raise unknown_argument(key, group)

    def _bind_parameter(self, writer: ParameterWriter, given: Any, bound: Bound) -> None:
        if (value := writer.read(given)) is None:
            return
        parameter, pairs = writer.parameter, writer.pairs(value)
        if parameter.location != "query":
            (bound.path if parameter.location == "path" else bound.headers).update(pairs)
            return
        bound.filters[parameter.name] = value
        bound.query += pairs
        if len(bound.query) > MAX_VALUES:
            raise ArgumentError(f"A query can hold at most {MAX_VALUES} values.")

    def _writer_of(self, key: str, parameter: Parameter) -> ParameterWriter:
        if id(parameter) not in self._writers:
            self._writers[id(parameter)] = ParameterWriter(key, parameter, writes=self.writes)
        return self._writers[id(parameter)]


def _set_field(fields: dict[str, Any], name: str, value: Any) -> None:
    # A field with a portable key answers to its real name too, as a fetched object spells it.
    if name in fields:
        raise ArgumentError(f"{quoted(name)} is given twice, under two spellings.")
    fields[name] = value
