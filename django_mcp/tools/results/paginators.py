"""What the paginator of a generic view knows, even if its envelope does not say."""

from contextlib import suppress
from typing import Any

from msgspec import UNSET
from rest_framework.pagination import LimitOffsetPagination

from django_mcp.dispatch.response import InnerResponse

_POSITIONS = ("cursor_query_param", "offset_query_param", "page_query_param")


class Paginator:
    """One that paged nothing, or is not DRF's, raises: then it knows nothing."""

    def __init__(self, response: InnerResponse) -> None:
        context = getattr(response.original, "renderer_context", None) or {}
        self._view = context.get("view")
        self._used: Any = getattr(self._view, "_paginator", None)

    def __bool__(self) -> bool:
        return self._used is not None

    @property
    def is_absent(self) -> bool:
        """Whether the view has none. One that is idle declares parameters that turn nothing."""
        return self._view is not None and getattr(self._view, "pagination_class", None) is None

    @property
    def parameter(self) -> str | None:
        """The query parameter that says where a page starts."""
        return next(filter(None, (getattr(self._used, name, None) for name in _POSITIONS)), None)

    @property
    def length(self) -> int | None:
        """How many rows it took."""
        if (used := self._used) is None:
            return None
        with suppress(AttributeError, TypeError):
            if isinstance(used, LimitOffsetPagination):
                return len(range(used.count)[used.offset :][: used.limit])  # type: ignore[arg-type]
            return len(used.page)
        return None

    def next(self) -> Any:
        """Return a link, None or UNSET. Subclasses also give a page number, a token or a flag."""
        if self:
            with suppress(Exception):
                return self._used.get_next_link()
        return UNSET
