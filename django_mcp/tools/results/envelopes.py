"""Telling a page of rows from an object that merely contains a list."""

import re
from typing import Any

from msgspec import Raw, Struct

from django_mcp.protocol import codec
from django_mcp.tools.fragments import Fragment, is_array, is_object, members_of

Path = tuple[str, ...]

_IDENTIFIERS = frozenset({"id", "pk", "uuid"})
_ROW_NAMES = ("results", "items", "data", "rows", "records", "objects", "entries", "result")
_PAGING = re.compile(
    r"_?(count|total|next|prev|page|paging|pagination|limit|offset|cursor|links|meta|has_?(more|next"
    r"|prev)|per_?page|(num|current|last)_?page).*|.*count",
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
            (whole.setdefault(outer[0], {}) if outer else whole)[key] = value
        return codec.encode(whole)


def page_of(body: Fragment, *, expected: bool = False) -> Page | None:
    """Find the rows of an answer. ``expected`` is whether the view is known to list things."""
    if is_array(body):
        return Page({(): Raw(body)}, ())
    if not is_object(body):
        return None
    members = members_of(body)
    if not _IDENTIFIERS.isdisjoint(members):
        return None
    if (key := _rows_key(members, expected)) is not None:
        return page_at(members, key)
    # Some renderers wrap every answer, pages too: {"status": "ok", "data": {"results": [...]}}.
    for outer in _ROW_NAMES:
        if outer in members and is_object(members[outer]):
            inner = members_of(members[outer])
            if _IDENTIFIERS.isdisjoint(inner) and (key := _rows_key(inner, expected)) is not None:
                paths: dict[Path, Raw] = {}
                for name, value in members.items():
                    if name == outer:
                        paths.update(((name, held), item) for held, item in inner.items())
                    else:
                        paths[name,] = value
                return Page(paths, (outer, key))
    return None


def page_at(members: dict[str, Raw], key: str) -> Page:
    return Page({(name,): value for name, value in members.items()}, (key,))


def _rows_key(members: dict[str, Raw], expected: bool) -> str | None:
    lists = [key for key, value in members.items() if is_array(value) and key not in _OUTCOME]
    if not lists:
        return None
    usual = next((key for key in _ROW_NAMES if key in lists), None)
    key = usual or max(lists, key=lambda name: len(members[name]))
    others = [name for name in members if name != key and name not in _OUTCOME]
    paging = [name for name in others if _PAGING.fullmatch(name)]
    if expected:
        holds_objects = memoryview(members[key])[1] in b"{]"
        is_page = usual or paging or holds_objects
    else:
        is_page = (paging and key == "results") or ((usual or paging) and paging == others)
    return key if is_page else None
