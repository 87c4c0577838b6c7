"""What a client may be told of a request that did not succeed."""

from http import HTTPStatus
from typing import Any

import msgspec

from django_mcp.dispatch.response import InnerResponse
from django_mcp.protocol.codec import JSONObject
from django_mcp.tools.content import json_of

_SERVER_ERROR = "The server failed while handling this request."


def failure_of(response: InnerResponse) -> JSONObject:
    """Describe a 3xx, 4xx or 5xx. Only the API's own JSON is passed on: pages hold secrets."""
    status, original = response.status, response.original
    body = json_of(response) if status < 500 else None
    if body is not None:
        error: Any = msgspec.Raw(body)
    elif status >= 500:
        error = _SERVER_ERROR
    else:
        error = next((known.phrase for known in HTTPStatus if known == status), "Refused")
    failure: JSONObject = {"status": status, "error": error}
    data = getattr(original, "data", None)
    if body and isinstance(data, dict) and (code := getattr(data.get("detail"), "code", None)):
        failure["code"] = str(code)
    if retry_after := original.get("Retry-After"):
        failure["retry_after"] = int(retry_after) if retry_after.isdecimal() else retry_after
    if status < 400 and "Location" in original:
        failure["location"] = original["Location"]
    return failure
