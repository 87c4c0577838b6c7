"""A tool's result from the receiving end, for tests and commands."""

import json
from dataclasses import dataclass, field
from typing import Any, Self

from django_mcp.dispatch.response import InnerResponse
from django_mcp.protocol.codec import JSONObject
from django_mcp.responses import ContentResponse
from django_mcp.tools.results.content import json_of


@dataclass(frozen=True, slots=True, kw_only=True)
class ToolResult:
    #: The status that an error states, else the view's, else 200.
    status: int
    is_error: bool
    #: The JSON, decoded, or the text. None for no content, for media and for several blocks.
    data: Any
    content: list[JSONObject] = field(repr=False)
    #: The result as it was sent.
    raw: JSONObject = field(repr=False)

    @classmethod
    def of(cls, result: JSONObject, response: InnerResponse | None = None) -> Self:
        """Read a result. ``response`` is the view's, which tells JSON from text that looks so."""
        is_error, content = bool(result.get("isError")), result["content"]
        data = None
        if [block["type"] for block in content] == ["text"]:
            data = content[0]["text"]
            if is_error or "structuredContent" in result or _is_json(response):
                data = json.loads(data)
        status = data["status"] if is_error and data else response.status if response else 200
        return cls(status=status, is_error=is_error, data=data, content=content, raw=result)


def _is_json(response: InnerResponse | None) -> bool:
    if response is None or isinstance(response.original, ContentResponse):
        return False
    return json_of(response) is not None
