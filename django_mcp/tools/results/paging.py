"""Finding out whether there is a next page, and which query parameters ask for it."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

import msgspec
from msgspec import Raw

from django_mcp.dispatch.response import InnerResponse
from django_mcp.schema.records import Operation
from django_mcp.tools.fragments import is_object, items_of, members_of
from django_mcp.tools.results.counting import Counts
from django_mcp.tools.results.envelopes import Page
from django_mcp.tools.results.paginators import Paginator
from django_mcp.tools.results.spellings import CURSOR, OFFSET, PAGE, Query, folded, spelt

_LINK = re.compile(r"<([^<>]*)>([^<]*)")
_REL_NEXT = re.compile(r';\s*rel\s*=\s*(?:"(?:[^"]*\s)?next[\s"]|next(?![^\s,;]))', re.IGNORECASE)
_NEXT_KEY = re.compile(rf"next({'|'.join([*PAGE, *OFFSET, *CURSOR])}|token|)(?:url|uri|link)?")
_HOLDERS = {"links", "meta", "metadata", "pagination", "paging", "pageinfo", "page"}
_DEEPEST_HOLDER = 2
_COUNTING_HEADERS = ("X-Total-Count", "X-Total", "X-Total-Pages", "X-Per-Page")
_COUNT = re.compile(r"[0-9]{1,18}")
_LONGEST_FACT = 16_384


def is_later_page(response: InnerResponse) -> bool:
    sent, own = _sent_query(response), Paginator(response).parameter
    starts = {own: ["0", "1"]} | {
        spelt(kind, sent): start for kind, start in ((PAGE, ["1"]), (OFFSET, ["0"]), (CURSOR, []))
    }
    return any(name in starts and texts[-1] not in starts[name] for name, texts in sent.items())


def next_query(response: InnerResponse, page: Page | None, operation: Operation) -> Query | None:
    """Return the parameters in which the next page differs, or None on the last page.

    They are empty if the view points somewhere that no parameters can lead.
    """
    paginator = Paginator(response)
    if (onward := paginator.next()) is None:
        return None
    if _is_link(onward):
        # It pages this view, whichever site or path its links are written for.
        return _changes(onward, response, any_path=True) or _changes(onward, response)
    if _is_position(onward) and paginator.parameter:
        return _turned(paginator.parameter, unquote(str(onward)), response)
    if link := _header_link(response):
        return _changes(link, response)
    if page is None:
        return None
    taken = [parameter.name for parameter in operation.parameters if parameter.location == "query"]
    # A bare array with links, and none to a next page, is the last.
    if not page.rows_at and ("Link" in response.original or not spelt((*PAGE, *OFFSET), taken)):
        return None
    around = ((path[-1], value) for path, value in page.members.items() if path != page.rows_at)
    facts = _header_facts(response) | dict(_facts(around))
    named = [
        (match[1], fact)
        for key, fact in facts.items()
        if (match := _NEXT_KEY.fullmatch(folded(key))) and fact is not True
    ]
    if named:
        queries = (_follow(name, fact, taken, response) for name, fact in named)
        return next((query for query in queries if query is not None), None)
    counts = Counts(facts, len(items_of(page.rows)), _sent_query(response), taken)
    return counts.next_query(may_guess=paginator.is_absent)


def _sent_query(response: InnerResponse) -> Query:
    return parse_qs(response.request.META.get("QUERY_STRING", ""))


def _is_link(value: Any) -> bool:
    return isinstance(value, str) and ("?" in value or value.startswith(("/", "http:", "https:")))


def _is_position(value: Any) -> bool:
    return type(value) in (str, int) and bool(value)


def _header_link(response: InnerResponse) -> str | None:
    links = _LINK.findall(response.original.get("Link", ""))
    return next((url for url, attributes in links if _REL_NEXT.search(attributes)), None)


def _header_facts(response: InnerResponse) -> dict[str, Any]:
    texts = {name[len("X-") :]: response.original.get(name, "") for name in _COUNTING_HEADERS}
    return {name: int(text) for name, text in texts.items() if _COUNT.fullmatch(text)}


def _facts(members: Iterable[tuple[str, Raw]], depth: int = 0) -> Iterator[tuple[str, Any]]:
    """Yield what an envelope says of itself, at its top or in a member such as "links"."""
    for key, value in members:
        if depth < _DEEPEST_HOLDER and is_object(value) and folded(key) in _HOLDERS:
            yield from _facts(members_of(value).items(), depth + 1)
        elif len(value) <= _LONGEST_FACT:
            with suppress(msgspec.DecodeError, RecursionError):
                yield key, msgspec.json.decode(value)


def _follow(name: str, value: Any, taken: list[str], response: InnerResponse) -> Query | None:
    """Read "next" or, say, "next_cursor": a link, a page number or a token."""
    if isinstance(value, dict):
        value = value.get("href")
    if _is_link(value):
        return _changes(value, response)
    if not _is_position(value):
        return None
    if name:
        kind = (name, *(PAGE if name in PAGE else OFFSET if name in OFFSET else CURSOR))
    else:
        kind = (*PAGE, *OFFSET, *CURSOR) if isinstance(value, int) else CURSOR
    return _turned(spelt(kind, taken) or kind[0], str(value), response)


def _turned(name: str, text: str, response: InnerResponse) -> Query | None:
    return None if _sent_query(response).get(name) == [text] else {name: [text]}


def _changes(link: str, response: InnerResponse, *, any_path: bool = False) -> Query | None:
    try:
        url = urlsplit(link)
    except ValueError:
        return {}
    # A proxy may have added a prefix, or taken one off.
    theirs, ours = unquote(url.path).rstrip("/"), response.request.path.rstrip("/")
    if not (any_path or ours.endswith(theirs) or theirs.endswith(ours)):
        return {}
    sent = _sent_query(response)
    changes = {name: new for name, new in parse_qs(url.query).items() if new != sent.get(name)}
    return changes or None
