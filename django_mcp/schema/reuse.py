"""Describing a serializer once for its POST, PUT and PATCH, where they cannot differ.

Building and mapping fields is a third of the time that a first list of tools takes.
"""

import inspect
from collections.abc import Callable
from typing import Any

from django.core.signals import setting_changed
from django.dispatch import receiver
from drf_spectacular.plumbing import is_patched_serializer, normalize_result_object
from rest_framework.serializers import Serializer

from django_mcp.schema.records import Schema

_LIBRARIES = ("builtins", "typing", "rest_framework.", "drf_spectacular.", "django_mcp.")
# These judge or save data, and have no say in which fields there are.
_HARMLESS = ("validate", "create", "update", "save", "to_", "__annotate")

# Only the latest is kept, as a view's operations come one after another.
_latest: dict[tuple[type, str], Schema] = {}


@receiver(setting_changed)
def _forget(**kwargs: Any) -> None:
    _latest.clear()


def map_once(
    inspector: Any, serializer: Any, direction: str, map_fields: Callable[[Any, str], Schema]
) -> Schema:
    # Fields that are built already may have been changed, as by a view's get_serializer().
    untouched = isinstance(serializer, Serializer) and "fields" not in vars(serializer)
    if not (untouched and _only_declares(type(serializer)) and _only_declares(type(inspector))):
        return map_fields(serializer, direction)
    key, is_patch = (type(serializer), direction), is_patched_serializer(serializer, direction)
    if key not in _latest:
        schema = map_fields(serializer, direction)
        fields = serializer.fields.values()
        # A reference points into this operation's own components.
        if is_patch or "$ref" in str(schema) or not all(_only_declares(type(f)) for f in fields):
            return schema
        _latest.clear()
        _latest[key] = schema
    # A copy, since hooks change schemas in place.
    copy: Schema = normalize_result_object(_latest[key])
    if is_patch:
        copy.pop("required", None)
    return copy


def _only_declares(cls: type) -> bool:
    """Whether none of the project's own code in a class could depend on the request."""
    return not any(
        not name.startswith(_HARMLESS) and (inspect.isroutine(member) or hasattr(member, "__get__"))
        for base in cls.__mro__
        if not base.__module__.startswith(_LIBRARIES)
        for name, member in vars(base).items()
    )
