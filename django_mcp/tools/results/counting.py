"""Working out the next page of an answer that has counts at most, and no link."""

from typing import Any

from django_mcp.tools.results.spellings import OFFSET, PAGE, SIZE, Query, folded, spelt

_TOTAL = ("total", "totalcount", "totalitems", "totalresults", "totalrecords", "count")
_PAGES = ("pages", "totalpages", "numpages", "pagecount", "lastpage")
_MORE = ("hasmore", "hasnext", "hasnextpage", "next")
_LONGEST_NUMBER = 18


class Guess(Query):
    """The query of a next page that may not exist."""


class Counts:
    """The numbers in a page and in its request.

    ``taken`` names the view's query parameters: without one to turn, a total may be anything.
    """

    def __init__(self, facts: dict[str, Any], rows: int, sent: Query, taken: list[str]) -> None:
        self._rows = rows
        self._taken = taken
        self._numbers = {
            folded(name): int(texts[-1])
            for name, texts in sent.items()
            if texts[-1].isdecimal() and len(texts[-1]) <= _LONGEST_NUMBER
        } | {folded(key): value for key, value in facts.items() if isinstance(value, int)}

    def next_query(self, *, may_guess: bool) -> Query | None:
        rows, total, more = self._rows, self._first(*_TOTAL), self._first(*_MORE)
        size, number = self._first(*SIZE), self._first(*PAGE, "currentpage")
        offset, page, sizer = (spelt(kind, self._taken) for kind in (OFFSET, PAGE, SIZE))
        if not rows or more == 0:
            return None
        query: Query
        if offset and (number is None or not page):
            seen = (self._first(*OFFSET) or 0) + rows
            query = {offset: [str(seen)]}
        elif page:
            number = 1 if number is None else number
            query = {page: [str(number + 1)]}
            if (pages := self._first(*_PAGES)) is not None:
                return query if number < pages else None
            seen = rows if number == 1 else number * (size or rows)
            if number == 1 and sizer and not more:
                # Named in the next call, the size tells a short last page from a full one.
                query[sizer] = [str(rows)]
            elif number > 1 and not size:
                query = query if more else Guess(query)
        else:
            return None
        if more or total is not None:
            return query if more or seen < (total or 0) else None
        # With no size to go by: a view's own is a round number.
        looks_full = rows == size if size else rows >= 10 and rows % 5 == 0
        return Guess(query) if may_guess and sizer and looks_full else None

    def _first(self, *names: str) -> int | None:
        return next((self._numbers[name] for name in names if name in self._numbers), None)
