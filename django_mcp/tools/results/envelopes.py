"""Telling a page of rows from an object that merely contains a list."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Raw, Struct

from django_mcp.protocol import codec
from django_mcp.tools.fragments import Fragment, is_array, is_object, items_of, members_of

Path = tuple[str, ...]
Members = dict[str, Raw]

_IDENTIFIERS = frozenset({"id", "pk", "uuid"})
#: The likeliest is last.
_ROW_NAMES = ("result", "entries", "objects", "records", "rows", "data", "items", "results")
_WRAPPERS = frozenset({*_ROW_NAMES, "payload", "response", "_embedded"})
_MOST_WRAPPERS = 3
_PAGING = re.compile(
    r"_?(count|total|next|prev|page|paging|pagination|limit|offset|skip|cursor|links|meta"
    r"|has_?(more|next|prev)|per_?page|(num|current|last)_?page).*|.*count",
    re.IGNORECASE,
)
_OUTCOME = frozenset({"status", "success", "ok", "code", "message", "msg", "error", "errors"})


class Page(Struct, frozen=True):
    """Rows, and what stands around them."""

    #: Every member by its path, in the view's order. A bare array is the member at ().
    members: dict[Path, Raw]
    rows_at: Path

    @property
    def rows(self) -> Raw:
        return self.members[self.rows_at]

    def with_rows(self, rows: Raw) -> "Page":
        return Page(self.members | {self.rows_at: rows}, self.rows_at)

    def encode(self) -> bytes:
        if not self.rows_at:
            return bytes(self.rows)
        whole: dict[str, Any] = {}
        for (*outer, key), value in self.members.items():
            holder = whole
            for name in outer:
                holder = holder.setdefault(name, {})
            holder[key] = value
        return codec.encode(whole)


def page_of(body: Fragment, *, expected: bool = False, length: int | None = None) -> Page | None:
    """Find the rows of an answer.

    ``expected`` is whether the view is known to list things, and ``length`` is how many rows its
    paginator took.
    """
    if is_array(body):
        return Page({(): Raw(body)}, ())
    if not is_object(body):
        return None
    members = members_of(body)
    # DRF's own envelope needs no search, whatever has been added to it.
    if length is not None and "results" in members and is_array(members["results"]):
        return page_at(members, ("results",))
    lists = dict(_possible_rows(members, (), expected, length))

    def likelihood(path: Path) -> tuple[bool, int, bool, int]:
        rows, name = lists[path], path[-1].lower()
        usual = _ROW_NAMES.index(name) if name in _ROW_NAMES else -1
        rows_are_objects = memoryview(rows)[1] in b"{"
        return _has_length(rows, length), usual, rows_are_objects, len(rows)

    return page_at(members, max(lists, key=likelihood)) if lists else None


def page_at(members: Members, rows_at: Path) -> Page:
    return Page(dict(_opened(members, (), rows_at[:-1])), rows_at)


def _opened(members: Members, at: Path, wrappers: Path) -> Iterator[tuple[Path, Raw]]:
    for name, value in members.items():
        if wrappers and name == wrappers[0]:
            yield from _opened(members_of(value), (*at, name), wrappers[1:])
        else:
            yield (*at, name), value


def _possible_rows(
    members: Members, at: Path, expected: bool, length: int | None
) -> Iterator[tuple[Path, Raw]]:
    if not _IDENTIFIERS.isdisjoint(members):
        return
    names = members.keys() - _OUTCOME
    paging = set(filter(_PAGING.fullmatch, names))
    for name, value in members.items():
        if name in names and is_array(value):
            usual, paged = name.lower() in _ROW_NAMES, len(paging) > (name in paging)
            if expected:
                is_page = usual or paged or memoryview(value)[1] in b"{]"
            else:
                is_alone = len(names) - len(paging) == (name not in paging)
                is_page = (paged and name == "results") or ((usual or paged) and is_alone)
            if is_page or _has_length(value, length):
                yield (*at, name), value
        # Some renderers wrap every answer, pages too: {"status": "ok", "data": {"results": [...]}}.
        may_wrap = length is not None or name.lower() in _WRAPPERS
        if may_wrap and is_object(value) and len(at) < _MOST_WRAPPERS:
            yield from _possible_rows(members_of(value), (*at, name), expected, length)


def _has_length(rows: Raw, length: int | None) -> bool:
    return length is not None and len(items_of(rows)) == length
