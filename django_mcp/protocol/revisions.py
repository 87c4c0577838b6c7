"""The revisions that we speak, and what each of them does not know yet."""

from django_mcp.protocol.codec import JSONObject

MODERN = "2026-07-28"
#: The revisions that open with a handshake, newest first.
LEGACY = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
#: What the specification says to assume of a legacy client that names none.
ASSUMED = "2025-03-26"

_BEFORE_JUNE_2025 = frozenset({"title", "outputSchema", "structuredContent", "resource_link"})
_UNKNOWN = {
    "2025-03-26": _BEFORE_JUNE_2025,
    "2024-11-05": _BEFORE_JUNE_2025 | {"tool annotations", "audio", "message", "completions"},
}


def knows(revision: str, feature: str) -> bool:
    return feature not in _UNKNOWN.get(revision, ())


def fit(value: JSONObject, revision: str) -> JSONObject:
    """Drop the keys of a definition, result or notification that came after a revision."""
    if revision not in _UNKNOWN:
        return value
    return {key: item for key, item in value.items() if knows(revision, key)}


def fit_tool(definition: JSONObject, revision: str) -> JSONObject:
    fitted = fit(definition, revision)
    if not knows(revision, "tool annotations"):
        fitted.pop("annotations", None)
    return fitted


def fit_tool_result(result: JSONObject, revision: str) -> JSONObject:
    if revision not in _UNKNOWN or "content" not in result:
        return result
    blocks = [fit_block(block, revision) for block in result["content"]]
    return fit(result, revision) | {"content": blocks}


def fit_block(block: JSONObject, revision: str) -> JSONObject:
    """Say the same with a kind of content block that the revision has."""
    if knows(revision, block["type"]):
        return block
    if block["type"] == "resource_link":
        return {"type": "text", "text": f"{block['name']}: {block['uri']}"}
    contents = {"uri": "audio:inline", "mimeType": block["mimeType"], "blob": block["data"]}
    return {"type": "resource", "resource": contents}
