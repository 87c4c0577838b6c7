"""Working out the next page of an envelope that has counts and no link."""

from collections.abc import Set
from typing import Any

Query = dict[str, list[str]]

_SIZES = ("page_size", "pageSize", "per_page", "perPage", "limit", "size")
_LONGEST_NUMBER = 18


def count_on(facts: dict[str, Any], rows: int, sent: Query, taken: Set[str]) -> Query | None:
    """``taken`` names the view's query parameters: without one to turn, a total may be anything."""
    numbers = {
        _folded(name): int(texts[-1])
        for name, texts in sent.items()
        if texts[-1].isdecimal() and len(texts[-1]) <= _LONGEST_NUMBER
    }
    numbers |= {_folded(key): value for key, value in facts.items() if isinstance(value, int)}

    def first(*names: str) -> int | None:
        return next((numbers[name] for name in map(_folded, names) if name in numbers), None)

    total, more = first("total", "total_count", "count") or 0, first("has_more", "has_next")
    if not rows or more == 0:
        return None
    if "offset" in taken and first("page") is None:
        end = (first("offset") or 0) + rows
        return {"offset": [str(end)]} if more or end < total else None
    if "page" not in taken:
        return None
    number = first("page", "current_page")
    number = 1 if number is None else number
    query = {"page": [str(number + 1)]}
    if (pages := first("pages", "total_pages", "num_pages", "last_page")) is not None:
        return query if number < pages else None
    if more:
        return query
    if number == 1:
        # Named in the next call, the size tells a short last page from a full one.
        query |= {name: [str(rows)] for name in _SIZES if name in taken}
        return query if rows < total else None
    return query if number * (first(*_SIZES) or rows) < total else None


def _folded(name: str) -> str:
    return name.lower().replace("_", "")
