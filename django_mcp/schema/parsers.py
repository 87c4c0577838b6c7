"""Which of a view's parsers can be given its serializer's fields as they are."""

import json
from io import BytesIO
from typing import Any

from rest_framework.parsers import JSONParser

_PLAIN_OBJECT = {"a": "x", "b": "y"}


def wants_envelope(parser: Any, view: Any) -> bool:
    """Whether a parser of JSON takes the fields out of some larger document."""
    if "json" not in parser.media_type or type(parser).parse is JSONParser.parse:
        return False
    stream = BytesIO(json.dumps(_PLAIN_OBJECT).encode())
    context = {"view": view, "request": view.request, "args": (), "kwargs": view.kwargs}
    try:
        parsed = parser.parse(stream, parser.media_type, context | {"encoding": "utf-8"})
        # It may rename keys, or add some.
        return not all(value in parsed.values() for value in _PLAIN_OBJECT.values())
    except Exception:
        return True
