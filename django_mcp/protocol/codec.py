"""Strict JSON, with a limit on nesting."""

from codecs import BOM_UTF8
from typing import Any

import msgspec

MAX_DEPTH = 100

JSONObject = dict[str, Any]

encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder().decode
_TOO_DEEP = f"JSON is nested deeper than {MAX_DEPTH} levels"


def decode(data: bytes | str) -> Any:
    """Decode a client's JSON, or raise a ValueError that says what is wrong with it."""
    try:
        # .NET and PowerShell start what they write with a byte order mark.
        value = _decode(data.removeprefix(BOM_UTF8) if isinstance(data, bytes) else data)
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    except msgspec.DecodeError as error:
        raise ValueError(str(error)) from None
    # Each level takes a bracket, and in a short message they are quicker counted than followed.
    is_flat = type(data) is bytes and len(data) < 4096 and sum(map(data.count, b"[{")) <= MAX_DEPTH
    if not is_flat and _is_too_deep(value):
        raise ValueError(_TOO_DEEP)
    return value


def plain(value: Any) -> Any:
    """Copy a reply as plain data, decoding the parts that were kept as JSON text."""
    return _decode(encode(value))


def _is_too_deep(value: Any) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_DEPTH):
        if not level:
            break
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) is dict or type(child) is list
        ]
    return bool(level)
