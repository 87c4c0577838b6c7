"""Reading an operation's request body, and doubting it where it was only a guess."""

from typing import Any

from drf_spectacular.drainage import warn
from drf_spectacular.plumbing import build_serializer_context, force_instance
from drf_spectacular.utils import PolymorphicProxySerializer
from msgspec.structs import replace
from rest_framework.serializers import ListSerializer, Serializer

from django_mcp.routes.functions import BODY
from django_mcp.routes.handlers import reached, reads_body, reads_only_forms, uses
from django_mcp.routes.route import Route
from django_mcp.schema.openapi import as_json
from django_mcp.schema.parsers import wants_envelope
from django_mcp.schema.records import Body, Schema
from django_mcp.schema.simplify import has_upload, resolve, simplify, union, variants

_STANDARD_WRITES = ("create", "update", "partial_update", "post", "put", "patch")
_USES_OF_OWN_SERIALIZER = ("get_serializer", "get_serializer_class", "serializer_class")
_UNDECLARED: Schema = {
    "description": "The request body. Its fields are not declared.",
    "anyOf": [{"type": "object"}, {"type": "array", "items": {}}],
}


def read_body(inspector: Any, operation: Schema, document: Schema) -> Body | None:
    if inspector.route.method == "GET":
        return None
    body = _documented(inspector, operation, document)
    return body and _fit_to_parsers(body, inspector)


def _documented(inspector: Any, operation: Schema, document: Schema) -> Body | None:
    route: Route = inspector.route
    parsers = tuple(parser.media_type for parser in inspector.view.get_parsers())
    if isinstance(inspector.mark.body, dict):
        written = as_json(inspector.mark.body)
        schema = simplify(written, written, "readOnly")
        return Body(schema=schema, media_types=parsers, required=True, written=written)
    undeclared = Body(schema=_UNDECLARED, media_types=parsers, declared=False)
    serializer = _serializer_of(inspector)
    guessed = _merely_inherits(route, inspector)
    if guessed and _reads_something_else(route, serializer):
        warn(f"{route.action}() reads request.data without the view's serializer.")
        return undeclared
    if content := resolve(operation.get("requestBody", {}), document).get("content"):
        optional = guessed and not uses(reached(route), "is_valid")
        return _declared(route, content, document, serializer, optional)
    if route.method == "DELETE":
        return undeclared if inspector.body_is_inferred and reads_body(route) else None
    if serializer is not None:
        # It has no fields for an anonymous caller, but may have some for this one.
        empty = {"type": "object", "properties": {}}
        return Body(schema=empty, media_types=parsers, serializer=serializer)
    return undeclared if inspector.body_is_inferred else None


def _fit_to_parsers(body: Body, inspector: Any) -> Body:
    """Leave out the media types in which the view would not find the fields."""
    view, kinds = inspector.view, body.media_types
    if reads_only_forms(inspector.route) and (forms := tuple(k for k in kinds if "form" in k)):
        return replace(body, media_types=forms)
    wrapped = {parser.media_type for parser in view.get_parsers() if wants_envelope(parser, view)}
    own_class = getattr(view, "serializer_class", None)
    is_own = inspector.body_is_inferred or type(body.serializer) is own_class
    if not (wrapped and is_own and body.serializer is not None):
        return body
    # The project's AutoSchema may know of the envelope, and have described it.
    if _field_names(body.schema).isdisjoint(body.serializer.fields):
        return replace(body, enveloped=True)
    if any("json" in kind and kind not in wrapped for kind in kinds):
        return replace(body, media_types=tuple(kind for kind in kinds if kind not in wrapped))
    warn("its parser wants the fields in an envelope, which its schema does not describe.")
    fields = ", ".join(body.schema["properties"])
    text = f"A whole {min(wrapped)} document, with its envelope. The fields in it are {fields}."
    schema = {"type": "object", "description": text}
    return Body(
        schema=schema, media_types=kinds, required=True, serializer=body.serializer, enveloped=True
    )


def _declared(
    route: Route, content: Schema, document: Schema, serializer: Any, optional: bool
) -> Body:
    media_types, source, schema = _choose_encoding(content, document)
    if optional or route.method == "PATCH":
        _make_partial(schema)
    fields = resolve(source, document).get("properties", {})
    return Body(
        schema=schema,
        media_types=media_types,
        required=not optional and (bool(schema.get("required")) or "properties" not in schema),
        read_only_fields=frozenset(name for name in fields if fields[name].get("readOnly")),
        serializer=serializer,
        alternatives=_alternatives(serializer),
    )


def _choose_encoding(content: Schema, document: Schema) -> tuple[tuple[str, ...], Schema, Schema]:
    """Return the media types that the tool may send, with their schema: as given, and simple.

    Each type may have a schema of its own. JSON's is preferred, and any that takes a file.
    """
    sources = {kind: entry.get("schema", {}) for kind, entry in content.items()}
    source = sources[min(sources, key=lambda kind: "json" not in kind)]
    alike = tuple(kind for kind in sources if sources[kind] == source)
    schema = simplify(source, document, "readOnly")
    for kind, other in sources.items():
        if kind not in alike and has_upload(upload := simplify(other, document, "readOnly")):
            if _field_names(schema) and _field_names(schema) <= _field_names(upload):
                return (*alike, kind), other, upload
            return (*alike, kind), {}, union([schema, upload])
    return alike, source, schema


def _field_names(schema: Schema) -> set[str]:
    return set(schema.get("properties", ()))


def _make_partial(schema: Schema) -> None:
    """Require no field, and show no default: a client would send it, and change the field."""
    for variant in variants(schema):
        variant.pop("required", None)
        for member in variant.get("items", variant).get("properties", {}).values():
            member.pop("default", None)


def _serializer_of(inspector: Any) -> Any:
    """Return the serializer behind the described body, or behind its items, if there is one."""
    declared = inspector.request_serializer
    if isinstance(declared, dict):
        declared = next(iter(declared.values()), None)
    serializer = force_instance(getattr(declared, "request", declared))
    if isinstance(serializer, ListSerializer):
        serializer = serializer.child
    if not isinstance(serializer, Serializer):
        return None
    # A declared class has no context yet, and its get_fields() may read the request.
    context: Any = serializer.context
    if not context:
        context.update(build_serializer_context(inspector.view))
    return serializer


def _alternatives(serializer: Any) -> tuple[Any, ...]:
    if not isinstance(serializer, PolymorphicProxySerializer):
        return ()
    listed = serializer.serializers
    members = listed.values() if isinstance(listed, dict) else listed
    return tuple(map(force_instance, members))


def _merely_inherits(route: Route, inspector: Any) -> bool:
    """Whether a custom action shows its viewset's serializer only for want of its own."""
    default = getattr(route.view_class, "serializer_class", None)
    return (
        inspector.body_is_inferred
        and route.plain_action not in _STANDARD_WRITES
        and "serializer_class" not in route.callback.initkwargs
        and isinstance(default, type)
        and isinstance(inspector.request_serializer, default)
    )


def _reads_something_else(route: Route, serializer: Any) -> bool:
    if not reads_body(route):
        return False
    code = reached(route)
    readers = [cls for f in code for cls in f.classes(given=BODY) if issubclass(cls, Serializer)]
    if not all(isinstance(serializer, reader) for reader in readers):
        return True
    # Many a handler uses the view's serializer only for its answer.
    own_names = (*_USES_OF_OWN_SERIALIZER, *(cls.__name__ for cls in type(serializer).__mro__))
    return not any("is_valid" in f.names and uses([f], *own_names) for f in code)
