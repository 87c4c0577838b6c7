"""Writing a body as form fields, so that its serializer reads what it would have read as JSON.

DRF reads forms as browsers send them: an absent boolean is False, an absent list is empty and an
empty string may be null. What a form cannot say is refused, never sent as something else.
"""

import copy
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from types import SimpleNamespace
from typing import Any

from django.conf import settings
from django.core.exceptions import FieldDoesNotExist
from django.utils.datastructures import MultiValueDict
from rest_framework import serializers
from rest_framework.fields import empty

from django_mcp.exceptions import ArgumentError, quoted
from django_mcp.protocol import codec
from django_mcp.routes.route import Route
from django_mcp.tools.arguments import clues
from django_mcp.tools.arguments.parameters import as_text
from django_mcp.tools.arguments.uploads import Upload

Pairs = list[tuple[str, str | Upload]]
_Written = Iterator[tuple[str, str | Upload]]
_INDEXED = serializers.ListField, serializers.ListSerializer
_LISTS = *_INDEXED, serializers.ManyRelatedField, serializers.MultipleChoiceField
_OBJECTS = serializers.Serializer, serializers.DictField
# What a ListField or a DictField has when it is given no child.
_UNTYPED = serializers.JSONField, type(serializers.ListField.child)


def form_pairs(data: dict[str, Any], serializer: Any, route: Route) -> Pairs:
    written = _Writer(route).members("", data, serializer)
    fields, files = settings.DATA_UPLOAD_MAX_NUMBER_FIELDS, settings.DATA_UPLOAD_MAX_NUMBER_FILES
    pairs = list(islice(written, None if None in (fields, files) else fields + files + 1))
    uploads = sum(isinstance(value, Upload) for _, value in pairs)
    for count, most, what in ((uploads, files, "files"), (len(pairs) - uploads, fields, "values")):
        if most is not None and count > most:
            raise ArgumentError(
                f"This request is sent as a form, which holds at most {most} {what}."
            )
    return pairs


def fold(name: str) -> str:
    """Return what a name and its camelCase or dashed spelling have in common."""
    return name.replace("_", "").replace("-", "").lower()


def field_named(key: str, serializer: Any) -> Any:
    """Return the field for a key as it is sent, which a parser may rename, or None."""
    fields, folded = getattr(serializer, "fields", {}), fold(key)
    if key in fields:
        return fields[key]
    return next((fields[name] for name in fields if fold(name) == folded), None)


class _Writer:
    def __init__(self, route: Route) -> None:
        self.partial = route.method == "PATCH"
        #: Where only this is set, the form must say the same to either kind of serializer.
        self.may_be_partial = clues.may_be_partial(route)
        #: Such a POST attaches a file to a row or makes a new one: either way it clears nothing.
        self.attaches = self.may_be_partial and route.method == "POST"
        parsers = route.setting("parser_classes")
        #: A view that reads no JSON was written for what a form means.
        self.expects_forms = route.method == "POST" and not any(
            "json" in parser.media_type for parser in parsers
        )
        self.creates = clues.creates(route)

    def members(self, prefix: str, data: dict[str, Any], serializer: Any) -> _Written:
        unsent = dict(getattr(serializer, "fields", {}))
        for key, value in data.items():
            field = field_named(key, serializer)
            unsent.pop(getattr(field, "field_name", None), None)
            if field is not None and field.read_only:
                # The serializer ignores it, so it may go as best it can.
                with suppress(ArgumentError):
                    yield from self.member(prefix + key, value, None)
            else:
                yield from self.member(prefix + key, value, field)
        for name, field in unsent.items():
            if not field.read_only:
                yield from self.omitted(prefix + name, field)

    def member(self, key: str, value: Any, field: Any) -> _Written:
        if isinstance(field, serializers.JSONField):
            yield key, _as_json(key, value)
        elif value in (None, "", [], {}):
            yield from self.blank(key, value, field)
        elif type(value) is list and (field is None or isinstance(field, _LISTS)):
            yield from self.items(key, value, field)
        elif type(value) is dict and isinstance(field, serializers.Serializer):
            yield from self.nested(key, f"{key}.", value, field)
        elif type(value) is dict and isinstance(field, serializers.DictField):
            for name, item in value.items():
                yield f"{key}{_dict_separator()}{name}", _plain(f"{key}.{name}", item, field.child)
        elif type(value) is dict and field is None:
            yield key, _as_json(key, value)
        elif isinstance(field, _LISTS + _OBJECTS):
            wanted = "a list" if isinstance(field, _LISTS) else "an object"
            raise ArgumentError(f"{quoted(key)} must be {wanted}.")
        else:
            yield key, _plain(key, value, field)

    def nested(self, key: str, prefix: str, value: dict[str, Any], serializer: Any) -> _Written:
        written = self.members(prefix, value, serializer)
        if (first := next(written, None)) is None:
            raise _inexpressible(key, "an empty object")
        yield first
        yield from written

    def items(self, key: str, items: list[Any], field: Any) -> _Written:
        child = getattr(field, "child", None)
        # Within an item of a list, DRF keeps only the last value of a repeated key.
        in_item = "]" in key and len(items) > 1
        if in_item and (not isinstance(field, _INDEXED) or self.reading(field, "", "[0]") is empty):
            raise _inexpressible(key, "a list of several values")
        for index, item in enumerate(items):
            indexed = f"{key}[{index}]"
            if isinstance(child, serializers.Serializer) and type(item) is dict:
                yield from self.nested(indexed, indexed, item, child)
            else:
                yield indexed if in_item else key, _plain(indexed, item, child)

    def blank(self, key: str, value: Any, field: Any) -> _Written:
        if field is None:
            said = value == ""
        elif value == []:
            if self.reading(field) == [] and not self.may_be_partial:
                return
            said = False
        else:
            # A relation turns "" into None itself.
            is_relation = isinstance(field, serializers.RelatedField) and field.allow_null
            said = self.reading(field, "") == value or (is_relation and value != {})
        if said:
            yield key, ""
        elif field is not None and not field.required and self.default_of(field) == value:
            yield from self.omitted(key, field)
        else:
            raise _inexpressible(key, _as_json(key, value))

    def omitted(self, key: str, field: Any) -> _Written:
        assumed = self.reading(field)
        if assumed is empty:
            return
        if field.required and not self.may_be_partial:
            raise ArgumentError(f"{quoted(key)} is required.")
        default = self.default_of(field)
        if assumed == default and getattr(field, "allow_empty", True):
            return
        if self.reading(field, "") is empty:
            yield key, ""
        elif default is not empty and default not in (None, "", [], {}):
            yield from self.member(key, default, field)
        elif not (self.attaches or (self.expects_forms and _model_of(field) is None)):
            raise ArgumentError(
                f"Give {quoted(key)} a value too. This request is sent as a form, "
                f"where leaving it out would mean {as_text(assumed)}."
            )

    def reading(self, field: Any, text: str | None = None, suffix: str = "") -> Any:
        """Return what a field reads from a form that gives it this text, or lacks it."""
        form = MultiValueDict({} if text is None else {field.field_name + suffix: [text]})
        probe = copy.copy(field)
        probe.parent = SimpleNamespace(parent=None, partial=self.partial)
        vars(probe).pop("root", None)
        value = probe.get_value(form)
        return dict(value) if isinstance(value, MultiValueDict) else value

    def default_of(self, field: Any) -> Any:
        """Return what a field comes to when JSON leaves it out, or ``empty`` if that is unknown."""
        if field.default is not empty and not self.may_be_partial:
            if getattr(field.default, "requires_context", False):
                return empty
            return field.default() if callable(field.default) else field.default
        model = _model_of(field)
        with suppress(FieldDoesNotExist):
            if self.creates and model is not None:
                column = model._meta.get_field(field.source)
                if column.many_to_many or column.one_to_many:
                    return []
                return column.get_default() if column.concrete else empty
        return empty


def _model_of(field: Any) -> Any:
    return getattr(getattr(field.parent, "Meta", None), "model", None)


@cache
def _dict_separator() -> str:
    """Older versions of DRF take a prefix off a dictionary's keys twice, and lose them."""
    return "." if serializers.DictField().to_internal_value(MultiValueDict({"a": ["b"]})) else ".."


def _plain(key: str, value: Any, field: Any) -> str | Upload:
    if isinstance(value, Upload | str):
        return value
    if value is None or isinstance(value, list | dict):
        raise _inexpressible(key, "null" if value is None else "a list or an object")
    if isinstance(field, _UNTYPED):
        raise _inexpressible(key, "anything but text")
    # A choice is found by its str().
    return str(value) if isinstance(field, serializers.ChoiceField) else as_text(value)


def _as_json(key: str, value: Any) -> str:
    try:
        return codec.encode(value).decode()
    except TypeError:
        raise ArgumentError(f"{quoted(key)} cannot hold a file.") from None


def _inexpressible(key: str, what: str) -> ArgumentError:
    return ArgumentError(
        f"This request is sent as a form, where {quoted(key)} cannot be {what}. "
        "If the call has a file, set this field in another call."
    )
