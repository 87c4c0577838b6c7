"""Fitting JSON under the cap. A value is given whole or left out, and never shortened in place."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from functools import partial
from heapq import nlargest

import msgspec
from msgspec import Raw, Struct

from django_mcp.protocol import codec
from django_mcp.protocol.codec import JSONObject
from django_mcp.tools.fragments import ROOT, below, is_object, items_of, members_of
from django_mcp.tools.results.envelopes import Page
from django_mcp.tools.results.reports import Omitted, Reporter
from django_mcp.tools.results.sequels import Sequel

_MOST_OMITTED_MEMBERS = 20
#: Naming a value this short takes as much room as giving it.
_TRIFLE = 40


class Cut(Struct, frozen=True):
    value: bytes
    report: JSONObject
    #: Whether the value is a run of characters, which must not pass for the string itself.
    is_excerpt: bool = False


class Cutter(Struct, frozen=True):
    cap: int
    sequel: Sequel
    offset: int = 0
    #: Where the value is in the view's answer.
    pointer: str = ROOT

    def cut(self, value: bytes, page: Page | None) -> Cut:
        """``page`` is the same value, if it is one that may be cut between rows."""
        if not self.offset:
            reporter = Reporter(self.sequel, self.cap)
            if len(value) <= reporter.room({}):
                return Cut(value, reporter.report(0, 0, {}))
        # What is left out of a row is named two steps further down, and must be within reach.
        if self.pointer.count("/") + 2 > codec.MAX_DEPTH:
            return self._cut_characters(value)
        if page is not None:
            if self._can_name(below(self.pointer, *page.rows_at)):
                return self._cut_page(page)
        elif is_object(value):
            members = members_of(value)
            if not self.offset and (trimmed := self._trim_object(members)):
                return trimmed
            if self._can_name(below(self.pointer, max(members, key=_size, default=""))):
                return self._cut_members(members)
        return self._cut_characters(value)

    def _can_name(self, pointer: str) -> bool:
        return _size(pointer) <= self.cap // 8

    def _cut_page(self, page: Page) -> Cut:
        rows = items_of(page.rows)
        reporter = Reporter(self.sequel, self.cap, "rows", len(rows))
        at = below(self.pointer, *page.rows_at)
        first = len(rows[self.offset]) if self.offset < len(rows) else 0
        for envelope, omitted in self._envelopes(page):
            used = len(envelope.encode())
            # There must be room for the first row, or else for its name.
            unnamed = reporter.room(omitted | {below(at, self.offset): first})
            if used <= self.cap // 2 and used <= max(reporter.room(omitted) - first - 1, unnamed):
                break
        kept: list[Raw] = []
        room, stop = reporter.room(omitted), self.offset
        largest, shrink = room - used, partial(_shrink, reporter, omitted, used)
        for row in rows[self.offset :]:
            part, lacks = row, omitted
            if len(row) >= max(largest, _TRIFLE):
                part, missing = shrink(row, below(at, stop))
                lacks = omitted | missing
                room = reporter.room(lacks)
            used += len(part) + 1
            if used > room and stop > self.offset:
                break
            if len(part):
                kept.append(part)
            omitted, stop = lacks, stop + 1
        value = envelope.with_rows(Raw(codec.encode(kept))).encode()
        return Cut(value, reporter.report(self.offset, stop, omitted))

    def _envelopes(self, page: Page) -> Iterator[tuple[Page, Omitted]]:
        """Yield the page without its rows, and with less and less around them."""
        empty = page.with_rows(Raw(b"[]"))
        yield empty, {}
        paths = {below(self.pointer, *path): path for path in page.members if path != page.rows_at}
        for omitted in _omissions({name: page.members[path] for name, path in paths.items()}):
            gone = {paths[name] for name in omitted}
            kept = {path: value for path, value in empty.members.items() if path not in gone}
            yield Page(kept, page.rows_at), omitted
        if paths:
            yield Page({page.rows_at: empty.rows}, page.rows_at), {self.pointer: len(page.encode())}

    def _trim_object(self, members: dict[str, Raw]) -> Cut | None:
        reporter = Reporter(self.sequel, self.cap)
        for value, omitted in _trimmings(members, self.pointer):
            if len(value) <= reporter.room(omitted):
                return Cut(value, reporter.report(0, 0, omitted))
        return None

    def _cut_members(self, members: dict[str, Raw]) -> Cut:
        reporter = Reporter(self.sequel, self.cap, "members", len(members))
        kept: dict[str, Raw] = {}
        omitted: Omitted = {}
        alone = room = reporter.room({})
        used, stop = len(b"{}"), self.offset
        for key, value in list(members.items())[self.offset :]:
            size = _size(key) + len(value) + len(b":,")
            if size + len(b"{}") <= alone:
                if used + size > room:
                    break
                kept[key], used = value, used + size
            else:
                lacks = omitted | {below(self.pointer, key): len(value)}
                if used > (room := reporter.room(lacks)) and stop > self.offset:
                    break
                omitted = lacks
            stop += 1
        return Cut(codec.encode(kept), reporter.report(self.offset, stop, omitted))

    def _cut_characters(self, value: bytes) -> Cut:
        """Read a string in parts. So too, as JSON text, whatever has no parts that can be named."""
        if value.startswith(b'"'):
            text, unit = msgspec.json.decode(value), "characters"
        else:
            text, unit = value.decode(), "JSON characters"
        reporter = Reporter(self.sequel, self.cap, unit, len(text))
        room = reporter.room({})
        run = text[self.offset : self.offset + room]
        length = bisect_right(range(1, len(run) + 1), room, key=lambda end: _size(run[:end]))
        report = reporter.report(self.offset, self.offset + length, {})
        return Cut(codec.encode(run[:length]), report, is_excerpt=True)


def _size(text: str) -> int:
    return len(codec.encode(text))


def _shrink(
    reporter: Reporter, omitted: Omitted, used: int, row: Raw, pointer: str
) -> tuple[Raw, Omitted]:
    """Leave out the largest members of a row that no result can hold, or else all of it."""
    if is_object(row):
        for value, missing in _trimmings(members_of(row), pointer):
            if used + len(value) < reporter.room(omitted | missing):
                return Raw(value), missing
    return Raw(), {pointer: len(row)}


def _trimmings(members: dict[str, Raw], pointer: str) -> Iterator[tuple[bytes, Omitted]]:
    """Yield ever less of an object. Only its own members go: a nested one is written back whole."""
    keys = {below(pointer, key): key for key in members}
    for omitted in _omissions({name: members[key] for name, key in keys.items()}):
        kept = {key: members[key] for name, key in keys.items() if name not in omitted}
        yield codec.encode(kept), omitted


def _omissions(values: Mapping[str, Raw]) -> Iterator[Omitted]:
    """Yield the largest value, then the largest two, and so on."""
    omitted: Omitted = {}
    for name in nlargest(_MOST_OMITTED_MEMBERS, values, key=lambda name: len(values[name])):
        if len(values[name]) <= _TRIFLE:
            return
        omitted = omitted | {name: len(values[name])}
        yield omitted
