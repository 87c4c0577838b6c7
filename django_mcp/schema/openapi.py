"""The OpenAPI document of a single operation, as the project's own schema would show it."""

import json
import re
from decimal import Decimal
from typing import Any

from drf_spectacular.drainage import GENERATOR_STATS, warn
from drf_spectacular.hooks import postprocess_schema_enums
from drf_spectacular.plumbing import build_root_object, normalize_result_object
from drf_spectacular.settings import spectacular_settings

from django_mcp.schema.records import Schema

#: Ties a path parameter to its group in the URL pattern, however hooks rename it.
GROUP = "x-mcp-group"
_OURS = "x-mcp-operation"


def generate(inspector: Any, generator: Any) -> tuple[Schema, Schema]:
    """Return the inspector's operation, and the document that its references point into."""
    operation = inspector.get_operation(
        inspector.path,
        inspector.path_regex,
        inspector.path_prefix,
        inspector.method,
        generator.registry,
    )
    if operation is None:
        raise LookupError("its AutoSchema leaves the operation out")
    # Parameters share dicts with the project's decorators, and hooks change them in place.
    operation = normalize_result_object(operation) | {_OURS: True}
    groups = dict(zip(_variables(inspector.path), inspector.route.parameters, strict=False))
    for parameter in operation.get("parameters", ()):
        if parameter.get("in") == "path":
            parameter[GROUP] = groups.get(parameter["name"], parameter["name"])
    document = build_root_object(
        paths={_documented_path(inspector): {inspector.route.method.lower(): operation}},
        components=generator.registry.build(spectacular_settings.APPEND_COMPONENTS),
        webhooks={},
        version=generator.api_version,
    )
    document = _postprocess(document, generator)
    hooked = (op for item in document["paths"].values() for op in item.values())
    operation = next((op for op in hooked if isinstance(op, dict) and _OURS in op), operation)
    return as_json(operation), {"components": as_json(document.get("components", {}))}


def as_json(value: Any) -> Any:
    """Copy a schema as plain JSON data: no lazy text, Decimal, UUID or choice member."""
    return json.loads(json.dumps(value, default=_jsonable))


def take_warnings() -> tuple[str, ...]:
    """Return what drf-spectacular has complained of since the last call."""
    messages = (*GENERATOR_STATS._error_cache, *GENERATOR_STATS._warn_cache)
    GENERATOR_STATS.reset()
    return tuple(re.sub(r"^.*?(Warning|Error)( \[.*?\])?: ", "", text) for text in messages)


def _jsonable(value: Any) -> Any:
    if isinstance(value, Decimal):
        return float(value)
    return list(value) if isinstance(value, set | frozenset) else str(value)


def _variables(path: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"\{(\w+)\}", path)))


def _documented_path(inspector: Any) -> str:
    path: str = inspector.path
    if spectacular_settings.SCHEMA_PATH_PREFIX_TRIM:
        path = re.sub(inspector.path_prefix, "", path, flags=re.IGNORECASE)
    return "/" + f"{spectacular_settings.SCHEMA_PATH_PREFIX_INSERT}{path}".removeprefix("/")


def _postprocess(document: Schema, generator: Any) -> Schema:
    for hook in spectacular_settings.POSTPROCESSING_HOOKS:
        # That one only moves enums into components, from where we would move them back.
        if hook is postprocess_schema_enums:
            continue
        try:
            document = hook(result=document, generator=generator, request=None, public=True)
        except Exception as error:
            # It was written for the whole schema, or for a request to the schema's own view.
            warn(f"the postprocessing hook {hook!r} was skipped: it raised {error!r}.")
    return document
