"""Reading a client's message, whichever era it belongs to."""

from typing import Any, TypeVar

import msgspec

from django_mcp.protocol import codec, revisions
from django_mcp.protocol.codec import JSONObject
from django_mcp.protocol.errors import INVALID_PARAMS, INVALID_REQUEST, PARSE_ERROR, ProtocolError

VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
CAPABILITIES_KEY = "io.modelcontextprotocol/clientCapabilities"
CLIENT_KEY = "io.modelcontextprotocol/clientInfo"
SERVER_KEY = "io.modelcontextprotocol/serverInfo"

_LEGACY_OR_NONE = (None, *revisions.LEGACY)

Params = TypeVar("Params", bound=msgspec.Struct)


class Message(msgspec.Struct, frozen=True, kw_only=True):
    """A request or, when it has no id, something that gets no reply.

    A client's response to a request of ours has no method either, and is whole in ``params``.
    """

    id: int | str | None = None
    method: str = ""
    params: JSONObject = {}
    meta: JSONObject = {}
    revision: str = revisions.MODERN
    modern: bool = True
    client: JSONObject = {}
    capabilities: JSONObject = {}

    @property
    def progress_token(self) -> int | str | None:
        token = self.meta.get("progressToken")
        return token if is_id(token) else None

    def read(self, kind: type[Params]) -> Params:
        try:
            return msgspec.convert(self.params, kind)
        except msgspec.ValidationError as error:
            raise ProtocolError(INVALID_PARAMS, f"Invalid params: {error}.") from None


class _Envelope(msgspec.Struct):
    jsonrpc: str
    method: str
    id: int | str | msgspec.UnsetType = msgspec.UNSET
    params: JSONObject | None = None


def is_id(value: Any) -> bool:
    return type(value) is int or type(value) is str


def read_message(data: bytes | str, declared: str | None = None) -> Message:
    """Read one message. ``declared`` is the revision named by its header or its handshake."""
    try:
        value = codec.decode(data)
    except ValueError as error:
        raise ProtocolError(PARSE_ERROR, f"Parse error: {error}.") from None
    if isinstance(value, list):
        raise ProtocolError(INVALID_REQUEST, "Batches are not supported: send each message alone.")
    if _is_response(value):
        return Message(params=value)
    envelope = _read_envelope(value)
    params = envelope.params or {}
    if envelope.id is msgspec.UNSET:
        return Message(method=envelope.method, params=params)
    return _read_request(envelope.id, envelope.method, params, declared)


def notification(method: str, params: JSONObject) -> JSONObject:
    return {"jsonrpc": "2.0", "method": method, "params": params}


def _is_response(value: Any) -> bool:
    return (
        isinstance(value, dict) and "method" not in value and bool({"result", "error"} & {*value})
    )


def _read_envelope(value: Any) -> _Envelope:
    try:
        envelope = msgspec.convert(value, _Envelope)
        if envelope.jsonrpc == "2.0":
            return envelope
        problem = 'jsonrpc must be "2.0"'
    except msgspec.ValidationError as error:
        problem = str(error)
    request_id = value["id"] if isinstance(value, dict) and is_id(value.get("id")) else None
    raise ProtocolError(INVALID_REQUEST, f"Invalid request: {problem}.", request_id=request_id)


def _read_request(
    request_id: int | str, method: str, params: JSONObject, declared: str | None
) -> Message:
    def refuse(problem: str) -> ProtocolError:
        return ProtocolError(INVALID_PARAMS, f"Invalid params: {problem}.", request_id=request_id)

    meta = params.get("_meta")
    if meta is None:
        meta = {}
    elif not isinstance(meta, dict):
        raise refuse("_meta must be an object")
    version, capabilities = meta.get(VERSION_KEY), meta.get(CAPABILITIES_KEY)
    if version in _LEGACY_OR_NONE and declared in _LEGACY_OR_NONE:
        revision = declared or version or revisions.ASSUMED
        return Message(
            id=request_id, method=method, params=params, meta=meta, revision=revision, modern=False
        )
    if not isinstance(version, str):
        raise refuse(f"_meta needs a string at {VERSION_KEY}")
    if not isinstance(capabilities, dict):
        raise refuse(f"_meta needs an object at {CAPABILITIES_KEY}")
    client = meta.get(CLIENT_KEY)
    return Message(
        id=request_id,
        method=method,
        params=params,
        meta=meta,
        revision=version,
        client=client if isinstance(client, dict) else {},
        capabilities=capabilities,
    )
