"""Checking the value of a path, query or header parameter, and writing it as text."""

import re
from functools import cached_property
from typing import Any

from django_mcp.exceptions import ArgumentError
from django_mcp.protocol import codec
from django_mcp.schema.records import Parameter, Schema
from django_mcp.schema.simplify import type_name, types_of, variants
from django_mcp.tools.coercion import coerce, fits
from django_mcp.tools.validation import Validator

_TYPE_AND_NOTES = {"type", "description", "default", "format"}
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")


def as_text(value: Any) -> str:
    if type(value) in (bool, dict, list):
        return codec.encode(value).decode()
    return str(value)


class ParameterWriter:
    def __init__(self, key: str, parameter: Parameter, *, writes: bool) -> None:
        self.key = key
        self.parameter = parameter
        self.writes = writes
        self.schema = _without_patterns(parameter.schema)
        self.types = types_of(self.schema)
        self.items = next((v["items"] for v in variants(self.schema) if "items" in v), None)

    def pairs(self, value: Any) -> list[tuple[str, str]]:
        """Return the names and texts to send for a value: none, if it is to be left out."""
        if self._is_blank(value):
            return self._leave_out()
        value = self._mend(value)
        self._check(value)
        name = self.parameter.name
        if type(value) is dict and self.parameter.deep_object:
            return [(f"{name}[{key}]", self._text(item)) for key, item in value.items()]
        if type(value) is not list or self.items is None:
            return [(name, self._text(value))]
        texts, separator = [self._text(item) for item in value], self.parameter.separator
        if separator is None:
            return [(name, text) for text in texts]
        if any(separator in text for text in texts):
            raise ArgumentError(
                f"No item of {self.key!r} can hold {separator!r}, which joins them."
            )
        return [(name, separator.join(texts))]

    def _is_blank(self, value: Any) -> bool:
        return value in (None, "") or (
            value == "null" and not fits(value, self.types | self._item_types)
        )

    @cached_property
    def _item_types(self) -> set[str]:
        return set() if self.items is None else types_of(self.items)

    def _leave_out(self) -> list[tuple[str, str]]:
        if self.parameter.required:
            raise ArgumentError(f"{self.key!r} is required, and cannot be empty.")
        if self.writes and self.parameter.location == "query":
            raise self._empty()
        return []

    def _empty(self) -> ArgumentError:
        return ArgumentError(
            f"{self.key!r} is empty, and an empty filter matches every row. "
            "Give it a value, or leave it out."
        )

    def _mend(self, value: Any) -> Any:
        value = coerce(value, self.schema)
        if self.items is None:
            return _stringify(value, self.types)
        if type(value) is not list and not fits(value, self.types):
            separator = self.parameter.separator
            value = value.split(separator) if separator and type(value) is str else [value]
        if type(value) is not list:
            return value
        return [_stringify(coerce(item, self.items), self._item_types) for item in value]

    def _check(self, value: Any) -> None:
        items = value if type(value) is list else [value]
        if value in ([], {}) or any(item is None or item == "" for item in items):
            raise self._empty()
        # Filters strip their values.
        if self.writes and any(type(item) is str and item.isspace() for item in items):
            raise self._empty()
        if not fits(value, self.types):
            wanted = " or ".join(sorted(self.types - {"null"}))
            raise ArgumentError(f"{self.key!r} must be of type {wanted}, not {type_name(value)}.")
        if self._validator is not None:
            self._validator.check(value, repr(self.key))

    @cached_property
    def _validator(self) -> Validator | None:
        return None if self.schema.keys() <= _TYPE_AND_NOTES else Validator(self.schema)

    def _text(self, value: Any) -> str:
        text = as_text(value)
        if self.parameter.location == "header" and _CONTROL.search(text):
            raise ArgumentError(f"{self.key!r} is a header, and cannot hold control characters.")
        return text


def _stringify(value: Any, types: set[str]) -> Any:
    is_scalar = type(value) in (int, float, bool)
    return as_text(value) if is_scalar and "string" in types and not fits(value, types) else value


def _without_patterns(schema: Schema) -> Schema:
    """Leave patterns to the URLconf and the view: a generated one has lost its flags."""
    stripped = {key: value for key, value in schema.items() if key != "pattern"}
    if "items" in schema:
        stripped["items"] = _without_patterns(schema["items"])
    if "anyOf" in schema:
        stripped["anyOf"] = [_without_patterns(variant) for variant in schema["anyOf"]]
    return stripped
