"""A tool's definition as describe_tool gives it: folded, and then shortened if it must be."""

from collections.abc import Iterator
from functools import partial

from django_mcp.catalog.search import shorthand
from django_mcp.catalog.search.folding import SAME, SUFFIXES, fold, map_children, without_repeats
from django_mcp.protocol import codec
from django_mcp.protocol.codec import JSONObject
from django_mcp.schema.records import Schema

#: Shorthand is harder to read, so a schema that fits must be this long and shrink this far for it.
_LONG_BYTES = 3000
_WORTH_CONDENSING = 0.8
_LEGEND = f"An argument plus one of its {SUFFIXES} is an argument too; '{SAME}' means same type."
_SHORTENED = "Descriptions and lists of choices are shortened to fit. Every argument is here."
_NAMES_ONLY = "There is room for the names of the arguments alone."
#: The choices of an enum and the characters of a description to keep, in the order to try.
_ALLOWANCES = ((100, 1000), (20, 300), (5, 80), (0, 0))


def digest(definition: JSONObject, cap: int | None, offset: int = 0) -> bytes:
    """``offset`` counts the names already given, where even those take several answers."""
    if not offset:
        for version in _versions(definition):
            body = codec.encode(version)
            if cap is None or len(body) <= cap:
                return body
    return _page_of_names(definition, cap, offset)


def _versions(definition: JSONObject) -> Iterator[JSONObject]:
    """Yield ever shorter answers, beginning with the one to give if there is room."""
    inputs = fold(definition["inputSchema"])
    plain, condensed = _notations(inputs)
    size = len(codec.encode(plain))
    pays = size > _LONG_BYTES and len(codec.encode(condensed)) < size * _WORTH_CONDENSING
    whole = definition | (condensed if pays else plain)
    if "outputSchema" in whole:
        outputs = whole.pop("outputSchema")
        yield whole | {"outputSchema": without_repeats(fold(outputs))}
        whole["_mcp"] = {"omitted": ["outputSchema"]}
    yield whole
    whole.pop("legend", None)
    for choices, characters in _ALLOWANCES:
        for notation in _notations(_shorten(choices, characters, inputs)):
            yield whole | {
                "description": _clip(definition["description"], max(characters, 80)),
                **notation,
                "_mcp": {**whole.get("_mcp", {}), "note": _SHORTENED},
            }


def _notations(inputs: Schema) -> tuple[JSONObject, JSONObject]:
    """Write the input schema as JSON Schema and in shorthand, with a word on what is our own."""
    plain: JSONObject = {"inputSchema": without_repeats(inputs)}
    if f'"{SUFFIXES}":{{"__'.encode() in codec.encode(inputs):
        plain["legend"] = _LEGEND
    legend = f"{plain.get('legend', '')} {shorthand.LEGEND}".lstrip()
    return plain, {"inputSchema": shorthand.condense(inputs), "legend": legend}


def _shorten(choices: int, characters: int, schema: Schema) -> Schema:
    schema = map_children(schema, partial(_shorten, choices, characters))
    if text := _clip(schema.pop("description", ""), characters):
        schema["description"] = text
    # Part of an enum would rule the other choices out.
    if len(schema.get("enum", ())) > choices and (examples := schema.pop("enum")[:choices]):
        schema["examples"] = examples
    return schema


def _clip(text: str, characters: int) -> str:
    return text if len(text) <= characters else text[:characters] + "…" * bool(characters)


def _page_of_names(definition: JSONObject, cap: int | None, offset: int) -> bytes:
    name = definition["name"]
    arguments = list(dict.fromkeys(_argument_names(definition["inputSchema"])))

    def page(end: int) -> bytes:
        more = {"next": {"name": name, "_offset": end}} if end < len(arguments) else {}
        notes = {"note": _NAMES_ONLY, **more}
        return codec.encode({"name": name, "arguments": arguments[offset:end], "_mcp": notes})

    end = offset + 1
    while end < len(arguments) and (cap is None or len(page(end + 1)) <= cap):
        end += 1
    return page(end)


def _argument_names(schema: object, above: str = "") -> Iterator[str]:
    if not isinstance(schema, dict):
        return
    for name, member in schema.get("properties", {}).items():
        yield above + name
        yield from _argument_names(member, f"{above}{name}.")
    for inner in (schema.get("items"), *schema.get("anyOf", ()), *schema.get("oneOf", ())):
        yield from _argument_names(inner, above)
