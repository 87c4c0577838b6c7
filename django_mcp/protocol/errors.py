"""JSON-RPC errors."""

from typing import Any

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
LEGACY_RESOURCE_NOT_FOUND = -32002
HEADER_MISMATCH = -32020
MISSING_CAPABILITY = -32021
UNSUPPORTED_VERSION = -32022
# Outside the range that JSON-RPC reserves, as MCP asks of an application's own codes.
REFUSED = -31000


class ProtocolError(Exception):
    def __init__(
        self, code: int, message: str, data: Any = None, *, request_id: int | str | None = None
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.data = data
        self.request_id = request_id

    def reply(self, request_id: int | str | None = None) -> dict[str, Any]:
        error: dict[str, Any] = {"code": self.code, "message": self.message}
        if self.data is not None:
            error["data"] = self.data
        request_id = self.request_id if request_id is None else request_id
        # An id that could not be read is left out: null is not a valid one.
        identity = {} if request_id is None else {"id": request_id}
        return {"jsonrpc": "2.0", **identity, "error": error}


def internal_error() -> ProtocolError:
    return ProtocolError(INTERNAL_ERROR, "Internal error. The server's log has the cause.")
