"""The requests that are timed, and the reading of their answers."""

import json
from dataclasses import dataclass, field
from typing import Any

MODERN = "2026-07-28"
LEGACY = "2025-06-18"


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes = b""


def rest(method: str, path: str, data: Any = None, *, authorization: str) -> Request:
    headers = {"Authorization": authorization, "Accept": "application/json"}
    if data is None:
        return Request(method, path, headers)
    return Request(method, path, headers | {"Content-Type": "application/json"}, _encode(data))


def rpc(
    method: str,
    params: dict[str, Any] | None = None,
    *,
    authorization: str,
    path: str = "/mcp/",
    revision: str = MODERN,
) -> Request:
    params = dict(params or {})
    headers = {
        "Authorization": authorization,
        "Accept": "application/json, text/event-stream",
        "Content-Type": "application/json",
        "MCP-Protocol-Version": revision,
    }
    if revision == MODERN:
        params["_meta"] = params.get("_meta", {}) | {
            "io.modelcontextprotocol/protocolVersion": revision,
            "io.modelcontextprotocol/clientCapabilities": {"elicitation": {}},
        }
        headers["Mcp-Method"] = method
        if name := params.get("name", params.get("uri")):
            headers["Mcp-Name"] = name
    message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    return Request("POST", path, headers, _encode(message))


def result_of(answer: bytes) -> Any:
    """Return the result of a JSON reply, or that of the last event of a stream."""
    reply = json.loads(answer if answer.startswith(b"{") else answer.rpartition(b"\ndata: ")[2])
    assert "result" in reply, reply
    return reply["result"]


def data_of(answer: bytes) -> Any:
    """Return the JSON that a tool gave as text."""
    return json.loads(result_of(answer)["content"][0]["text"])


def _encode(data: Any) -> bytes:
    return json.dumps(data).encode()
