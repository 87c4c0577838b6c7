"""The parameters of filter backends and of django-filter's filter sets.

A tool refuses a parameter that it lacks and a value that its schema forbids, so what is only a
blemish in an OpenAPI document would here put a filter out of reach.
"""

from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.forms import ChoiceField
from django.utils.choices import flatten_choices
from drf_spectacular.contrib.django_filters import DjangoFilterExtension
from drf_spectacular.drainage import has_override, warn
from drf_spectacular.extensions import OpenApiFilterExtension
from drf_spectacular.plumbing import build_choice_description_list, get_view_model

from django_mcp.schema.records import Schema


def backend_parameters(inspector: Any, backend: Any) -> list[Schema]:
    extension: Any = OpenApiFilterExtension.get_match(backend)
    if extension is None:
        # DRF asks no more of a backend than filter_queryset().
        describe = getattr(backend, "get_schema_operation_parameters", None)
        return list(describe(inspector.view)) if describe else []
    stock = DjangoFilterExtension.get_schema_operation_parameters
    if type(extension).get_schema_operation_parameters is not stock:
        return list(extension.get_schema_operation_parameters(inspector))
    if (model := _model_of(inspector)) is None:
        return []
    # Not through its manager, which may want a tenant.
    filterset = backend.get_filterset_class(inspector.view, QuerySet(model).none())
    return filterset_parameters(inspector, filterset, model, extension) if filterset else []


def filterset_parameters(
    inspector: Any, filterset: Any, model: Any = None, extension: Any = None
) -> list[Schema]:
    extension, model = extension or DjangoFilterExtension(None), model or filterset._meta.model
    parameters = []
    for name, each in filterset.base_filters.items():
        described = extension.resolve_filter_field(inspector, model, filterset, name, each)
        if len(described) == 1 and not has_override(each, "field"):
            _correct_choices(described[0], each)
            described += _lookup_parameter(described[0]["name"], each)
        parameters += described
    return parameters


def _model_of(inspector: Any) -> Any:
    """Find the model, also where ``get_queryset()`` needs a user or a path value."""
    view = inspector.view
    model = get_view_model(view, emit_warnings=False)
    if model is None and (filterset := getattr(view, "filterset_class", None)):
        model = filterset._meta.model
    if model is None and (filterset or getattr(view, "filterset_fields", None)):
        serializer = inspector._get_serializer()
        if (model := getattr(getattr(serializer, "Meta", None), "model", None)) is None:
            warn("its filters are left out for want of a model: give the view a queryset.")
    return model


def _correct_choices(parameter: Schema, each: Any) -> None:
    """Go by the filter's own choices. drf-spectacular takes their type from the model's field."""
    schema = parameter["schema"]
    # An array's items are shared with whatever else has their type.
    if schema.get("type") == "array":
        schema["items"] = schema = dict(schema["items"])
    null_label = each.extra.get("null_label", getattr(settings, "FILTERS_NULL_CHOICE_LABEL", None))
    null = [each.null_value] if null_label is not None and hasattr(each, "null_value") else []
    choices = each.extra.get("choices")
    if "enum" in schema and choices and not callable(choices):
        flat: list[Any] = list(flatten_choices(choices))
        # It also takes a group of choices for one choice.
        if "description" in parameter:
            grouped, listed = map(build_choice_description_list, (choices, flat))
            parameter["description"] = str(parameter["description"]).replace(grouped, listed)
        values = [*(value for value, _ in flat if value != ""), *null]
        if all(isinstance(value, int) and type(value) is not bool for value in values):
            schema.update(type="integer", enum=sorted(values))
        else:
            # A form finds a choice by its str().
            schema.update(type="string", enum=sorted(map(str, values)))
    elif callable(choices) and schema.get("type") != "string":
        # They may take a query to list, and need not be the field's values.
        schema.clear()
        schema["type"] = "string"
    elif null and schema.get("type") == "integer" and issubclass(each.field_class, ChoiceField):
        schema["anyOf"] = [{"type": schema.pop("type")}, {"type": "string", "enum": null}]


def _lookup_parameter(name: str, each: Any) -> list[Schema]:
    """A LookupChoiceFilter reads its operator from a second parameter."""
    if not hasattr(each, "get_lookup_choices"):
        return []
    schema = {"type": "string", "enum": [lookup for lookup, _ in each.get_lookup_choices()]}
    return [{"in": "query", "name": f"{name}_lookup", "schema": schema}]
