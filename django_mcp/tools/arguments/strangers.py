"""Judging keys that the schema lacks, and saying what was probably meant."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from rest_framework.serializers import Serializer

from django_mcp.exceptions import ArgumentError, quoted, suggestion
from django_mcp.routes.route import Route
from django_mcp.tools.arguments import clues
from django_mcp.tools.arguments.coercion import Shape, Strangers
from django_mcp.tools.arguments.forms import field_named, fold
from django_mcp.tools.arguments.layout import WHOLE_BODY, Group

_MOST_NAMES_LISTED = 30
_FORM_KEY_PARTS = re.compile(r"\.|\[\d+\]")


def refuse_strangers(
    route: Route, strangers: Strangers, home: Group | None, serializers: list[Any], data: Any
) -> None:
    """Raise ArgumentError for the first key that the view would ignore.

    ``home`` is the group whose arguments are the body's fields, if the body was given that way.
    ``serializers`` are the caller's own, and ``data`` is the body as the view parses it.
    """
    parsed = _keys_within(data)
    for shape, keys in strangers.items():
        group = None if shape.trail else home
        judges = [judge for s in serializers if (judge := _judge_at(shape.trail, s)) is not None]
        # An importer, say, may declare a serializer and still make sense of other keys.
        if group is None and not (judges and clues.validates_as_sent(route)):
            continue
        fields = [item for judge in judges for item in judge.fields.items()]
        # In a list or a nested object, a read-only key says which row is meant.
        only_writable = group is not None and route.method == "PATCH"
        taken = {name for name, field in fields if not (only_writable and field.read_only)}
        taken |= _read_by_hand(route, judges)
        # A parser may rename keys, as the camel-case one does.
        renamed = {fold(name) for name in taken & parsed}
        for key in keys:
            if key in taken or (key not in parsed and fold(key) in renamed):
                continue
            if group is None:
                raise _unknown_field(key, shape)
            locked = {name for name, field in fields if field.read_only}
            if key in locked or (group.body is not None and key in group.body.read_only_fields):
                raise ArgumentError(f"{quoted(key)} is read-only, and cannot be changed.")
            raise unknown_argument(key, group)


def refuse_unwrapped_strangers(route: Route, sent: Any, serializers: list[Any], data: Any) -> None:
    """Judge the keys that a parser took out of an envelope, which no schema is sure to list."""
    judges = [judge for s in serializers if (judge := _judge_at((), s)) is not None]
    if not (judges and isinstance(data, dict) and clues.validates_as_sent(route)):
        return
    fields = [name for judge in judges for name in judge.fields]
    taken = set(map(fold, (*fields, *_read_by_hand(route, judges))))
    for keys in _unwrapped(sent, set(map(fold, data))):
        has_field = not taken.isdisjoint(map(fold, keys))
        for key in keys:
            # With no field beside it or like it, it may be the envelope's own, such as "type".
            if fold(key) not in taken and (has_field or suggestion(key, fields)):
                advice = _nearest(key, fields, "fields")
                raise ArgumentError(f"Unknown field {quoted(key)}. {advice}")


def _unwrapped(sent: Any, parsed: set[str]) -> Iterator[list[str]]:
    """Yield the keys of the outermost objects that were parsed whole into the top of the data."""
    if type(sent) is dict and parsed.issuperset(map(fold, sent)):
        yield list(sent)
    elif type(sent) is dict:
        for member in sent.values():
            yield from _unwrapped(member, parsed)


def _read_by_hand(route: Route, judges: list[Any]) -> set[str]:
    return clues.keys_read_by_view(route).union(*map(clues.keys_read_by_serializer, judges))


def unknown_argument(key: str, group: Group) -> ArgumentError:
    advice = _misplaced(key, group) or _nearest(key, group.members, "arguments")
    return ArgumentError(f"Unknown argument {quoted(key)}. {advice}")


def _unknown_field(key: str, shape: Shape) -> ArgumentError:
    where = repr(".".join(shape.trail)) if shape.trail else "the body"
    advice = _nearest(key, shape.members, "fields")
    return ArgumentError(f"Unknown field {quoted(key)} in {where}. {advice}")


def _misplaced(key: str, group: Group) -> str:
    if key == "body" and group.body is not None:
        return "Give its fields as arguments. To send a list instead, give 'body' and no field."
    for outer, entry in group.members.items():
        if isinstance(entry, Group) and key in entry.members:
            return f"Put it inside {outer!r}."
    for outer, entry in group.members.items():
        is_body = entry.body is not None if isinstance(entry, Group) else entry.name == WHOLE_BODY
        if is_body and not suggestion(key, group.members):
            listed = _nearest(key, group.members, "arguments")
            return f"{listed} The request's body goes whole under {outer!r}."
    return ""


def _nearest(key: str, real: Iterable[str], what: str) -> str:
    names = list(real)
    more = " and more" if len(names) > _MOST_NAMES_LISTED else ""
    listed = f"The {what} are {', '.join(names[:_MOST_NAMES_LISTED])}{more}."
    return suggestion(key, names) or (listed if names else "There are none.")


def _judge_at(trail: tuple[str, ...], serializer: Any) -> Any:
    """Return the serializer at the end of a trail, if its fields are all that it takes."""
    field = _innermost(serializer)
    for name in trail:
        field = _innermost(field_named(name, field))
        # With a method of its own it may well look a row up by any attribute.
        if getattr(type(field), "to_internal_value", None) is not Serializer.to_internal_value:
            return None
    # One with no fields only hands over to others.
    return field if getattr(field, "fields", None) else None


def _innermost(field: Any) -> Any:
    while hasattr(field, "child"):
        field = field.child
    return field


def _keys_within(data: Any) -> set[str]:
    if hasattr(data, "getlist"):
        return {part for key in data for part in (key, *_FORM_KEY_PARTS.split(key))}
    keys: set[str] = set()
    pending = [data]
    while pending:
        if isinstance(value := pending.pop(), dict):
            keys.update(value)
            pending += value.values()
        elif isinstance(value, list):
            pending += value
    return keys
