"""Writing a body as form fields, so that its serializer reads what it would have read as JSON.

DRF reads forms as browsers send them: an absent boolean is False, an absent list is empty and an
empty string may be null. What a form cannot say is refused, never sent as something else.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django.core.exceptions import FieldDoesNotExist
from django.http import QueryDict
from rest_framework import serializers
from rest_framework.fields import empty

from django_mcp.exceptions import ArgumentError, quoted
from django_mcp.protocol import codec
from django_mcp.tools.parameters import as_text
from django_mcp.tools.uploads import Upload

Pairs = list[tuple[str, str | Upload]]
_Written = Iterator[tuple[str, str | Upload]]
_LISTS = serializers.ListField | serializers.ManyRelatedField | serializers.MultipleChoiceField


def form_pairs(data: dict[str, Any], serializer: Any, method: str) -> Pairs:
    return list(_Writer(method).members("", data, serializer))


class _Writer:
    def __init__(self, method: str) -> None:
        self.method = method

    def members(self, prefix: str, data: dict[str, Any], serializer: Any) -> _Written:
        fields = {} if serializer is None else serializer.fields
        # Folded, for the sake of parsers that rename camelCase keys.
        unsent = {_fold(name): field for name, field in fields.items()}
        for key, value in data.items():
            field = unsent.pop(_fold(key), None)
            if field is None or not field.read_only:
                yield from self.value(prefix + key, value, field)
        if self.method != "PATCH":
            for field in unsent.values():
                if not field.read_only:
                    yield from self.omitted(prefix + field.field_name, field)

    def value(self, key: str, value: Any, field: Any) -> _Written:
        if isinstance(value, Upload):
            yield key, value
        elif isinstance(field, serializers.JSONField):
            yield key, codec.encode(value).decode()
        elif value is None or value == "":
            yield key, self.blank(key, value, field)
        elif isinstance(value, list):
            yield from self.items(key, value, field)
        elif not isinstance(value, dict) or not isinstance(
            field, serializers.Serializer | serializers.DictField
        ):
            yield key, as_text(value)
        elif not value:
            raise _inexpressible(key, "an empty object")
        elif isinstance(field, serializers.DictField):
            for name, item in value.items():
                if not isinstance(item, str) and type(field.child).__name__ == "_UnvalidatedField":
                    raise _inexpressible(f"{key}.{name}", "anything but text")
                yield from self.value(f"{key}.{name}", item, field.child)
        else:
            yield from self.members(f"{key}.", value, field)

    def items(self, key: str, items: list[Any], field: Any) -> _Written:
        if not items and (field is None or self.method == "PATCH" or _when_absent(field) is empty):
            raise _inexpressible(key, "an empty list")
        child = getattr(field, "child", None)
        for index, item in enumerate(items):
            if isinstance(child, serializers.Serializer) and isinstance(item, dict):
                yield from self.members(f"{key}[{index}]", item, child)
            elif item is None or isinstance(item, list | dict):
                raise _inexpressible(key, "a list of anything but plain values")
            else:
                yield key, item if isinstance(item, Upload) else as_text(item)

    def blank(self, key: str, value: str | None, field: Any) -> str:
        read_as = ""
        if field is not None and not isinstance(field, _LISTS):
            form = QueryDict(mutable=True)
            form[field.field_name] = ""
            read_as = field.get_value(form)
        # A relation turns "" into None itself.
        if read_as != value and not (
            isinstance(field, serializers.RelatedField) and field.allow_null
        ):
            raise _inexpressible(key, "null" if value is None else "an empty string")
        return ""

    def omitted(self, key: str, field: Any) -> _Written:
        assumed = _when_absent(field)
        if assumed is empty or assumed == field.default:
            return
        if field.required:
            raise ArgumentError(f"{quoted(key)} is required.")
        default = field.default
        if default is empty and self.method == "POST":
            default = _model_default(field)
        if callable(default) and not getattr(default, "requires_context", False):
            default = default()
        if default == assumed and getattr(field, "allow_empty", True):
            return
        if default is empty or callable(default) or default in ([], None):
            raise ArgumentError(
                f"Give {quoted(key)} a value too. This request is sent as a form, "
                f"where leaving it out would mean {as_text(assumed)}."
            )
        yield from self.value(key, default, field)


def _when_absent(field: Any) -> Any:
    """Return what a field makes of a form that does not mention it."""
    value = field.get_value(QueryDict())
    return sorted(value) if isinstance(value, set) else value


def _model_default(field: Any) -> Any:
    """Return what a new row gets for a field that the request does not mention."""
    model = getattr(getattr(field.parent, "Meta", None), "model", None)
    with suppress(FieldDoesNotExist):
        if model is not None:
            column = model._meta.get_field(field.source)
            return [] if column.many_to_many or column.one_to_many else column.get_default()
    return empty


def _fold(name: str) -> str:
    return name.replace("_", "").lower()


def _inexpressible(key: str, what: str) -> ArgumentError:
    return ArgumentError(
        f"This request is sent as a form, where {quoted(key)} cannot be {what}. "
        "If it holds a file, set this field in a call without one."
    )
