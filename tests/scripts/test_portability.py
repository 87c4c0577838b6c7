import pytest

from scripts.sweeping.portability import faults_of


def tool(schema, key="it", **changes):
    inputs = {"type": "object", "properties": {key: schema}, "additionalProperties": False}
    definition = {"name": "a", "description": "A.", "annotations": {"readOnlyHint": True}}
    return definition | {"inputSchema": inputs} | changes


def test_a_sound_tool_has_no_faults():
    assert faults_of(tool({"type": "string", "pattern": r"^(?:[a\-+]+|\d\+)+$"})) == []


@pytest.mark.parametrize(
    ("definition", "fault"),
    [
        (tool({"type": "string"}, name="a.b"), "name"),
        (tool({"type": "string"}, description=""), "description"),
        (tool({"type": "string"}, key="page[size]"), "the key"),
        (tool({"type": "string"}, outputSchema={"type": "array", "items": {}}), "the root"),
        (tool({}, inputSchema={"anyOf": [{"type": "object"}]}), "the root"),
        (tool({"type": "text"}), "not valid 2020-12"),
        (tool({"$ref": "#/$defs/It"}), "the keyword $ref"),
        (tool({"type": ["string", "null"]}), "a list of types"),
        (tool({}), "no type"),
        (tool({"anyOf": [{"type": "array"}]}), "no items"),
        (tool({"type": "object", "required": ["a"]}), "not defined"),
        (tool({"type": "array", "items": {"type": "string", "enum": [""]}}), "an enum"),
        (tool({"type": "integer", "enum": [1]}), "an enum"),
        (tool({"type": "string", "format": "uuid"}), "the format"),
        (tool({"type": "string", "pattern": "(?!x)"}), "the pattern"),
        (tool({"type": "string", "pattern": r"a\:b"}), "the pattern"),
    ],
)
def test_what_a_client_would_refuse_is_a_fault(definition, fault):
    assert any(fault in found for found in faults_of(definition))
