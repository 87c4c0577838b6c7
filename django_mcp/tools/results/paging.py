"""Finding out whether there is a next page, and which query parameters ask for it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

import msgspec
from msgspec import UNSET, UnsetType

from django_mcp.dispatch.response import InnerResponse
from django_mcp.schema.records import Operation
from django_mcp.tools.fragments import is_object, items_of, members_of
from django_mcp.tools.results.counting import Query, count_on
from django_mcp.tools.results.envelopes import Page

_LINK = re.compile(r"<([^<>]*)>([^<]*)")
_REL_NEXT = re.compile(r';\s*rel\s*=\s*(?:"(?:[^"]*\s)?next[\s"]|next(?![^\s,;]))', re.IGNORECASE)
_NEXT_KEY = re.compile(r"(?i)next_?(page|cursor|offset|token|page_?token)?_?(?:url|link|number)?")
_HOLDERS = {"links", "_links", "meta", "pagination", "paging", "page_info", "pageInfo"}
_LONGEST_FACT = 16_384


def paginator_of(response: InnerResponse) -> Any:
    """Return the paginator that a generic view used for this response, if it used one."""
    context = getattr(response.original, "renderer_context", None) or {}
    return getattr(context.get("view"), "_paginator", None)


def sent_query(response: InnerResponse) -> Query:
    return parse_qs(response.request.META.get("QUERY_STRING", ""))


def is_later_page(response: InnerResponse) -> bool:
    sent, paginator = sent_query(response), paginator_of(response)
    return any(
        sent.get(getattr(paginator, f"{kind}_query_param", kind), first) != first
        for kind, first in (("page", ["1"]), ("offset", ["0"]), ("cursor", []))
    )


def next_query(response: InnerResponse, page: Page | None, operation: Operation) -> Query | None:
    """Return the parameters in which the next page differs, or None on the last page.

    They are empty if the view points somewhere that no parameters can lead.
    """
    link = _paginator_link(response)
    if link is UNSET and "Link" in response.original:
        link = _header_link(response) or UNSET
    if link is not UNSET:
        return None if link is None else _changes(link, response)
    if page is None or not page.rows_at:
        return None
    facts = dict(_facts(page))
    named = [(match[1], fact) for key, fact in facts.items() if (match := _NEXT_KEY.fullmatch(key))]
    if named:
        queries = (_follow(name, fact, response) for name, fact in named)
        return next((query for query in queries if query is not None), None)
    taken = {parameter.name for parameter in operation.parameters if parameter.location == "query"}
    return count_on(facts, len(items_of(page.rows)), sent_query(response), taken)


def _paginator_link(response: InnerResponse) -> str | UnsetType | None:
    # It knows even if the envelope does not say. One that paged nothing, or is not DRF's, raises.
    if (paginator := paginator_of(response)) is not None:
        with suppress(Exception):
            link: str | None = paginator.get_next_link()
            if link is None or "?" in link:
                return link
    return UNSET


def _header_link(response: InnerResponse) -> str | None:
    links = _LINK.findall(response.original["Link"])
    return next((url for url, attributes in links if _REL_NEXT.search(attributes)), None)


def _facts(page: Page) -> Iterator[tuple[str, Any]]:
    """Yield what an envelope says of itself, at its top or in a member such as "links"."""
    for path, value in page.members.items():
        held = members_of(value) if path[-1] in _HOLDERS and is_object(value) else {path[-1]: value}
        for key, fact in held.items():
            if path != page.rows_at and len(fact) <= _LONGEST_FACT:
                with suppress(msgspec.DecodeError):
                    yield key, msgspec.json.decode(fact)


def _follow(name: str | None, value: Any, response: InnerResponse) -> Query | None:
    """Read "next" or, say, "next_cursor": a link, a page number or a token."""
    if isinstance(value, dict):
        value = value.get("href")
    if not value or type(value) not in (str, int):
        return None
    if isinstance(value, str) and ("?" in value or value.startswith(("/", "http:", "https:"))):
        return _changes(value, response)
    name = name[0].lower() + name[1:] if name else "page" if isinstance(value, int) else "cursor"
    return None if sent_query(response).get(name) == [str(value)] else {name: [str(value)]}


def _changes(link: str, response: InnerResponse) -> Query | None:
    try:
        url = urlsplit(link)
    except ValueError:
        return {}
    # A proxy may have added a prefix, or taken one off.
    theirs, ours = unquote(url.path).rstrip("/"), response.request.path.rstrip("/")
    if not (ours.endswith(theirs) or theirs.endswith(ours)):
        return {}
    sent = sent_query(response)
    changes = {name: new for name, new in parse_qs(url.query).items() if new != sent.get(name)}
    return changes or None
