from collections.abc import Sequence
from typing import Any

from django.http import JsonResponse

from django_mcp.blocks import Block, as_block


class ContentResponse(JsonResponse):
    """Several content blocks as one tool result. Plain HTTP gets ``{"content": [...]}``."""

    def __init__(self, *content: str | Block | Sequence[str | Block], **kwargs: Any) -> None:
        blocks = [
            as_block(block)
            for item in content
            for block in (item if isinstance(item, list | tuple) else [item])
        ]
        super().__init__({"content": blocks}, **kwargs)
