"""JSON-RPC replies as HTTP responses."""

from django.http import HttpResponse

from django_mcp.protocol import codec, errors
from django_mcp.protocol.codec import JSONObject

_STATUSES = {errors.MISSING_CAPABILITY: 400, errors.UNSUPPORTED_VERSION: 400}
# To a legacy client, 404 means that its session has expired.
_MODERN_STATUSES = _STATUSES | {errors.METHOD_NOT_FOUND: 404}


def json_response(reply: JSONObject, status: int) -> HttpResponse:
    return HttpResponse(codec.encode(reply), status=status, content_type="application/json")


def reply_response(reply: JSONObject, *, modern: bool) -> HttpResponse:
    statuses = _MODERN_STATUSES if modern else _STATUSES
    status = statuses.get(reply["error"]["code"], 200) if "error" in reply else 200
    return json_response(reply, status)


def refusal(status: int, message: str) -> HttpResponse:
    """Turn a request away before its message is looked at."""
    return json_response(errors.ProtocolError(errors.REFUSED, message).reply(), status)
