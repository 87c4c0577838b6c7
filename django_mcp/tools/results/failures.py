"""What a client may be told of a request that did not succeed."""

from http import HTTPStatus
from typing import Any

import msgspec

from django_mcp.dispatch.response import InnerResponse
from django_mcp.protocol import codec
from django_mcp.protocol.codec import JSONObject
from django_mcp.tools.fragments import ROOT, below, is_array, is_object, members_of
from django_mcp.tools.results.content import json_of, lenient_json_of, text_of
from django_mcp.tools.results.cutting import Cutter
from django_mcp.tools.results.envelopes import Page, page_at, page_of
from django_mcp.tools.results.reports import KEY
from django_mcp.tools.results.sequels import Sequel

_SERVER_ERROR = "The server failed while handling this request."


def failure_of(response: InnerResponse) -> JSONObject:
    """Describe a 3xx, 4xx or 5xx. Only the API's own words are passed on: pages hold secrets."""
    status, original = response.status, response.original
    body = _message_of(response) if status < 500 else None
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


def _message_of(response: InnerResponse) -> bytes | None:
    if (body := json_of(response) or lenient_json_of(response)) is not None:
        return body
    # DRF puts Allow on all that a view returns. Django's plain-text traceback has none.
    text = text_of(response) if "Allow" in response.original else None
    # HttpResponseBadRequest("No such column.") is labelled as HTML, and is no page.
    if not text or ("html" in response.media_type and "<" in text):
        return None
    return codec.encode(text)


def encode_failure(failure: JSONObject, cap: int | None) -> bytes:
    """Keep the status and as much of the error as fits."""
    whole = codec.encode(failure)
    if cap is None or len(whole) <= cap:
        return whole
    long = [k for k, v in failure.items() if k != "error" and len(codec.encode(v)) > cap // 4]
    rest = {key: value for key, value in failure.items() if key not in long}
    sequel = Sequel(remarks=tuple(f"The {key} is too long to show." for key in long))
    room = cap - len(codec.encode(rest | {"error": None}))
    error = codec.encode(failure["error"])
    cut = Cutter(room, sequel, pointer=below(ROOT, "error")).cut(error, _messages_of(error))
    return codec.encode(rest | {"error": msgspec.Raw(cut.value), KEY: cut.report})


def _messages_of(error: bytes) -> Page | None:
    """Nobody writes an error back, so the start of a long list is worth more than its name."""
    if not is_object(error):
        return page_of(error)
    members = members_of(error)
    bulk = [
        key for key, value in members.items() if is_array(value) and len(value) > len(error) / 2
    ]
    return page_at(members, (bulk[0],)) if bulk else None
