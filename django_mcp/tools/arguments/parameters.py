"""Checking the value of a path, query or header parameter, and writing it as text."""

import re
from functools import cached_property
from typing import Any

from django_mcp.exceptions import ArgumentError, quoted
from django_mcp.protocol import codec
from django_mcp.schema.records import Parameter, Schema
from django_mcp.schema.simplify import type_name, variants
from django_mcp.tools.arguments.coercion import Shape
from django_mcp.tools.arguments.validation import Validator

#: In one parameter, and in one query: far more than a web server lets into a URL.
MAX_VALUES = 10_000

_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_PADDED = re.compile(r"0[0-9]{1,30}")
_FLAGS = {"true": True, "1": True, "false": False, "0": False}
_NO_CONSTRAINT = {"type", "description", "default", "format", "items", "anyOf"}


def as_text(value: Any) -> str:
    if value is None or type(value) in (bool, dict, list):
        return codec.encode(value).decode()
    return str(value)


class ParameterWriter:
    def __init__(self, key: str, parameter: Parameter, *, writes: bool) -> None:
        self.label = quoted(key)
        self.parameter = parameter
        #: An empty filter matches every row, which a write must never do by accident.
        self.refuses_blanks = writes and parameter.location == "query"
        self.shape = Shape(_as_checked(parameter.schema))
        self.separator = parameter.separator or (None if parameter.location == "query" else ",")

    def read(self, value: Any) -> Any:
        """Return the value that was meant, checked, or None if it is to be left out."""
        if type(value) is int and self._takes_any_integer:
            return value
        if value is None or value == "" or (value == "null" and not self._takes_null_as_text):
            if self.parameter.required:
                raise ArgumentError(f"{self.label} is required, and cannot be empty.")
            if self.refuses_blanks:
                raise self._empty()
            return None
        # The zeros of a month or a serial number may matter to the URL pattern or the view.
        if type(value) is str and self.shape.types == {"integer"} and _PADDED.fullmatch(value):
            self._check(int(value))
            return value
        value = self._mend(value)
        self._check(value)
        return value

    def pairs(self, value: Any) -> list[tuple[str, str]]:
        """Return the names and texts to send for a value that was read."""
        name = self.parameter.name
        if type(value) is dict and self.parameter.deep_object:
            return [(f"{name}[{key}]", self._text(item)) for key, item in value.items()]
        if type(value) is not list or self.shape.items is None:
            return [(name, self._text(value))]
        texts = [self._text(item) for item in value]
        if self.separator is None:
            return [(name, text) for text in texts]
        if any(self.separator in text for text in texts):
            raise ArgumentError(
                f"No item of {self.label} can hold {self.separator!r}, which joins them."
            )
        return [(name, self.separator.join(texts))]

    @cached_property
    def _takes_any_integer(self) -> bool:
        return self.shape.types == {"integer"} and self._validator is None

    @cached_property
    def _takes_null_as_text(self) -> bool:
        # django-filter can read the word as "has none", also where it otherwise wants a key.
        return any(
            shape.takes_null_as_text
            or any(v.get("format") == "uuid" for v in variants(shape.schema))
            for shape in (self.shape, self.shape.items)
            if shape is not None
        )

    def _mend(self, value: Any) -> Any:
        if self.shape.types - {"null"} == {"boolean"}:
            return _FLAGS.get(str(value).lower(), value)
        value, items = self.shape.mend(value), self.shape.items
        if items is not None and not self.shape.fits(value):
            split = self.separator and type(value) is str
            value = value.split(self.separator) if split else [value]
        if type(value) in (list, dict) and len(value) > MAX_VALUES:
            raise ArgumentError(f"{self.label} can hold at most {MAX_VALUES} values.")
        if items is None or type(value) is not list:
            return _stringify(value, self.shape)
        return [_stringify(items.mend(item), items) for item in value]

    def _check(self, value: Any) -> None:
        parts = value if type(value) is list else [value]
        if type(value) is dict and self.parameter.deep_object:
            parts = list(value.values())
        if not parts or any(map(self._is_empty, parts)):
            raise self._empty()
        _require_fit(value, self.shape, self.label)
        if type(value) is list and self.shape.items is not None:
            for item in value:
                _require_fit(item, self.shape.items, f"Each item of {self.label}")
        if self._validator is not None:
            self._validator.check(value, self.label)

    def _is_empty(self, value: Any) -> bool:
        # Filters strip their values.
        stripped = value.strip() if self.refuses_blanks and type(value) is str else value
        return stripped in (None, "", [], {})

    def _empty(self) -> ArgumentError:
        why = (
            ", and an empty filter matches every row" if self.parameter.location == "query" else ""
        )
        return ArgumentError(f"{self.label} is empty{why}. Give it a value, or leave it out.")

    @cached_property
    def _validator(self) -> Validator | None:
        return Validator(self.shape.schema) if _constrains(self.shape.schema) else None

    def _text(self, value: Any) -> str:
        text = as_text(value)
        if self.parameter.location == "header" and _CONTROL.search(text):
            raise ArgumentError(f"{self.label} is a header, and cannot hold control characters.")
        return text


def _require_fit(value: Any, shape: Shape, label: str) -> None:
    if not shape.fits(value):
        wanted = " or ".join(sorted(shape.types - {"null"}))
        raise ArgumentError(f"{label} must be of type {wanted}, not {type_name(value)}.")


def _stringify(value: Any, shape: Shape) -> Any:
    is_scalar = type(value) in (int, float, bool)
    return (
        as_text(value) if is_scalar and "string" in shape.types and not shape.fits(value) else value
    )


def _constrains(schema: Schema) -> bool:
    """Whether a schema asks for more than types, which we check without jsonschema."""
    inner = [*schema.get("anyOf", ()), *([schema["items"]] if "items" in schema else ())]
    return not schema.keys() <= _NO_CONSTRAINT or any(map(_constrains, inner))


def _as_checked(schema: Schema) -> Schema:
    """Leave patterns to the URLconf and the view: a generated one has lost its flags.

    A parameter is text, so it is no file either, whatever its format says.
    """
    stripped = {
        key: value
        for key, value in schema.items()
        if key != "pattern" and (key, value) != ("format", "binary")
    }
    if "items" in schema:
        stripped["items"] = _as_checked(schema["items"])
    if "anyOf" in schema:
        stripped["anyOf"] = [_as_checked(variant) for variant in schema["anyOf"]]
    return stripped
