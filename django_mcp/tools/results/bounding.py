"""Choosing the part of a view's answer that one result holds."""

import sys

from django_mcp import blocks
from django_mcp.dispatch.response import InnerResponse
from django_mcp.exceptions import ArgumentError, quoted
from django_mcp.protocol import codec
from django_mcp.tools.arguments.window import Window
from django_mcp.tools.fragments import ROOT, below, is_array, resolve
from django_mcp.tools.results import paging
from django_mcp.tools.results.cutting import Cutter
from django_mcp.tools.results.envelopes import Page, page_of
from django_mcp.tools.results.paginators import Paginator
from django_mcp.tools.results.reports import KEY, Omitted, Reporter, attach
from django_mcp.tools.results.selection import narrow, unknown_field
from django_mcp.tools.results.sequels import NO_SEQUEL, Asked, Sequel

#: Holds what was read by pointer or by characters. No output schema promises anything of it.
PART_KEY = "_part"


def bound_value(body: bytes, cap: int | None) -> bytes:
    """Fit compact JSON under the cap when no call could fetch the rest."""
    if cap is None or len(body) <= cap:
        return body
    return _join(Cutter(cap, NO_SEQUEL), body, page_of(body))


def bound_window(body: bytes, window: Window, sequel: Sequel, cap: int | None) -> bytes:
    """Give a part of JSON that can be read again, and that leads to no other page."""
    limit = cap or sys.maxsize
    if (pointer := window.pointer) is not None:
        value = bytes(resolve(body, pointer))
        cutter = Cutter(limit, sequel, window.offset, pointer)
        cut = cutter.cut(value, page_of(value) if is_array(value) else None)
        return _within(limit, attach(cut.value, cut.report, PART_KEY))
    page = page_of(body)
    if window.fields:
        body, page, _ = _narrow(body, page, window.fields, cap)
    if len(body) <= limit and not window.offset:
        return body
    return _within(limit, _join(Cutter(limit, sequel, window.offset), body, page))


def bound_answer(body: bytes, response: InnerResponse, asked: Asked, cap: int | None) -> bytes:
    """Return ``body`` itself if nothing about it must change. ArgumentError is for bad fields."""
    window, limit = asked.window, cap or sys.maxsize
    if window.pointer is not None and not asked.writes:
        return bound_window(body, window, asked.sequel(None), cap)
    page = None
    if b"[" in body:
        paginator = Paginator(response)
        expected = asked.operation.is_list or bool(paginator)
        page = page_of(body, expected=expected, length=paginator.length)
    next_query = None if asked.writes else paging.next_query(response, page, asked.operation)
    remarks: list[str] = []
    if window.fields:
        later = paging.is_later_page(response)
        body, page, remarks = _narrow(body, page, window.fields, cap, asked.writes, later)
    if len(body) <= limit and next_query is None and not window.offset and not remarks:
        return body
    part = _join(Cutter(limit, asked.sequel(next_query, *remarks), window.offset), body, page)
    # Told of an error, a model would make a change again. No arguments are in a write's report.
    return part if asked.writes else _within(limit, part)


def bound_blocks(content: list[blocks.Block], asked: Asked, cap: int | None) -> list[blocks.Block]:
    """Keep whole blocks while their text fits, and end with a report if any is missing."""
    sizes = [_text_size(block) for block in content]
    limit, start = cap or sys.maxsize, asked.window.offset
    if sum(sizes) <= limit and not start:
        return content
    reporter = Reporter(asked.sequel(None), limit, "blocks", len(content))
    kept: list[blocks.Block] = []
    omitted: Omitted = {}
    largest, used, stop = reporter.room({}), 0, start
    for block, size in zip(content[start:], sizes[start:], strict=True):
        fits, lacks = size <= largest, omitted
        if not fits:
            holder = ["resource"] if "resource" in block else []
            lacks = omitted | {below(ROOT, "content", stop, *holder, "text"): size}
        used += size if fits else 0
        if used > reporter.room(lacks) and stop > start:
            break
        kept += [block] if fits else []
        omitted, stop = lacks, stop + 1
    report = codec.encode({KEY: reporter.report(start, stop, omitted)})
    if not asked.writes:
        _within(limit - sum(_text_size(block) for block in kept), report)
    return [*kept, blocks.text(report.decode())]


def _text_size(block: blocks.Block) -> int:
    return len(block.get("resource", block).get("text", "").encode())


def _within(limit: int, part: bytes) -> bytes:
    if len(part) > limit:
        raise ArgumentError(
            "The answer must come in parts, but these arguments are too long to repeat in a "
            "result. Shorten them, or ask for less."
        )
    return part


def _narrow(
    body: bytes,
    page: Page | None,
    fields: tuple[str, ...],
    cap: int | None,
    writes: bool = False,
    is_later_page: bool = False,
) -> tuple[bytes, Page | None, list[str]]:
    rows = body if page is None else page.rows
    narrowed, absent = narrow(rows, fields)
    remarks = []
    if absent:
        remarks = [f"No row here has {quoted(', '.join(absent))}."]
        # Told of an error, a model would make the change again.
        if writes:
            return body, page, remarks
        # Rows may differ, and a name that earlier pages had must not end the walk through them.
        if not is_later_page:
            raise unknown_field(rows, absent[0], cap)
    if page is None:
        return bytes(narrowed), None, remarks
    page = page.with_rows(narrowed)
    return page.encode(), page, remarks


def _join(cutter: Cutter, body: bytes, page: Page | None) -> bytes:
    cut = cutter.cut(body, page)
    return attach(cut.value, cut.report, PART_KEY if cut.is_excerpt else None)
