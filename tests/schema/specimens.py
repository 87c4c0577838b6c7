"""Serializers with every kind of field that has troubled a client."""

import re
from decimal import Decimal

from django.core.validators import RegexValidator
from django.utils.translation import gettext_lazy
from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema_field
from rest_framework import serializers as s


def serializer(**fields):
    return type("Specimen", (s.Serializer,), fields)


def raw(schema):
    """Make a field class that is documented by a schema written by hand."""
    return extend_schema_field(schema)(type("Raw", (s.JSONField,), {}))


class Node(s.Serializer):
    name = s.CharField(help_text="What it is called.")

    def get_fields(self):
        return super().get_fields() | {"children": Node(many=True, required=False)}


class Cat(s.Serializer):
    kind = s.ChoiceField(["cat"])
    lives = s.IntegerField(help_text="How many are left.")


class Dog(s.Serializer):
    kind = s.ChoiceField(["dog"])
    tricks = s.ListField(child=s.CharField())


def pet(**options):
    return PolymorphicProxySerializer(
        component_name="Pet",
        serializers={"cat": Cat, "dog": Dog},
        resource_type_field_name="kind",
        **options,
    )


# Each takes keyword arguments for the field.
FIELDS = {
    "text": lambda **kw: s.CharField(min_length=2, max_length=9, allow_blank=True, **kw),
    "email": lambda **kw: s.EmailField(allow_blank=True, **kw),
    "code": lambda **kw: s.RegexField("^[a-z]+$", allow_blank=True, **kw),
    "url": s.URLField,
    "uuid": s.UUIDField,
    "slug": lambda **kw: s.SlugField(allow_unicode=True, **kw),
    "address": s.IPAddressField,
    "lookahead": lambda **kw: s.RegexField(r"^(?!x)\w+\Z", **kw),
    "escapes": lambda **kw: s.RegexField(r"^a\:b\-c(?P<d>\_)$", **kw),
    "caseless": lambda **kw: s.RegexField(re.compile("^a$", re.IGNORECASE), **kw),
    "inverse": lambda **kw: s.CharField(validators=[RegexValidator("x", inverse_match=True)], **kw),
    "integer": lambda **kw: s.IntegerField(min_value=0, max_value=2**63, **kw),
    "float": lambda **kw: s.FloatField(max_value=float("inf"), **kw),
    "decimal": lambda **kw: s.DecimalField(20, 2, min_value=Decimal("0.01"), **kw),
    "boolean": s.BooleanField,
    "date": s.DateField,
    "moment": s.DateTimeField,
    "time": s.TimeField,
    "duration": s.DurationField,
    "choice": lambda **kw: s.ChoiceField([("y", gettext_lazy("Yes"))], allow_blank=True, **kw),
    "no_choices": lambda **kw: s.ChoiceField([], **kw),
    "numbers": lambda **kw: s.ChoiceField([(1, "Low"), (2, "High")], allow_blank=True, **kw),
    "mixed": raw({"enum": [1, "two", 3.5, False]}),
    "several": lambda **kw: s.MultipleChoiceField(choices=[1, 2], **kw),
    "list": s.ListField,
    "grid": lambda **kw: s.ListField(child=s.ListField(child=s.DateField()), max_length=3, **kw),
    "mapping": lambda **kw: s.DictField(child=s.UUIDField(), **kw),
    "json": s.JSONField,
    "file": s.FileField,
    "files": lambda **kw: s.ListField(child=s.ImageField(), **kw),
    "nested": Cat,
    "nested_list": lambda **kw: Dog(many=True, **kw),
    "tree": Node,
    "odd_keys": serializer(**{"a b": s.CharField(), "k" * 70: s.CharField()}),
    "union": raw(pet()),
    "no_items": raw({"type": "array"}),
    "tuple": raw({"type": "array", "prefixItems": [{"type": "number"}], "items": False}),
    "types": raw({"type": ["string", "integer"]}),
    "constant": raw({"const": "only"}),
    "flagged_bound": raw({"type": "integer", "minimum": 0, "exclusiveMinimum": True}),
    "bound": raw({"type": "number", "exclusiveMaximum": 1}),
    "stray_required": raw({"properties": {"a": {}}, "required": ["a", "a", "b"]}),
    "dangling": raw({"$ref": "#/components/schemas/Missing"}),
    "all_of": raw({"allOf": [{"properties": {"a": {"enum": ["", None]}}}, {"type": "object"}]}),
}
