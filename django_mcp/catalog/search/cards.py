"""What a search knows of each tool. None of it takes a schema."""

import logging
import textwrap
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise, takewhile
from typing import Any, Literal

from django_mcp.catalog import names
from django_mcp.catalog.search import english
from django_mcp.catalog.search.query import words_of
from django_mcp.protocol.codec import JSONObject
from django_mcp.tools.descriptions import plain_text
from django_mcp.tools.tool import Tool

logger = logging.getLogger("django_mcp")

Kind = Literal["list", "retrieve", "create", "update", "delete", "act"]

_LONGEST_BLURB = 160
_KINDS: dict[str, Kind] = {"PUT": "update", "PATCH": "update", "DELETE": "delete"}
# What DRF and drf-spectacular put into names, and the method says already.
_ROUTINE = frozenset(words_of("get post put patch delete list retrieve create update destroy id"))
_ROUTINE |= {"partial", "bulk", "pk"}


@dataclass(frozen=True, slots=True, kw_only=True)
class Card:
    tool: Tool
    kind: Kind
    #: A PUT beside a PATCH, and a write to a whole collection beside the one to a member.
    replaces: bool
    in_bulk: bool
    #: The literal segments of its path, after those that every tool has.
    segments: list[str]
    #: For orders/{id}/notes/, the subject is "notes" and the owner "orders". The context has the
    #: other words of the name, the path and the tags.
    subject: list[str]
    owner: list[str]
    context: list[str]
    tags: tuple[str, ...]
    paragraphs: list[str]
    fields: str

    def entry(self) -> JSONObject:
        """What a search shows: enough to choose by."""
        route = self.tool.route
        # A name made from the whole path says the route already.
        spelt_out = words_of(self.tool.name) == words_of(str(route))
        text = ". ".join(paragraph.strip().rstrip(".") for paragraph in self.paragraphs[:2])
        if not (text and spelt_out):
            text = f"{route}: {text}" if text else str(route)
        text = " ".join(text.split())
        if len(text) > _LONGEST_BLURB:
            text = textwrap.wrap(text, _LONGEST_BLURB, max_lines=1, placeholder="…")[0]
        return {"name": self.tool.name, "description": text, "read_only": self.tool.read_only}


def make_cards(tools: Collection[Tool]) -> list[Card]:
    paths = {tool: [part for part in tool.route.path.split("/") if part] for tool in tools}
    columns = zip(*paths.values(), strict=False)
    shared = sum(not _is_parameter(c[0]) for c in takewhile(lambda c: len(set(c)) == 1, columns))
    # The methods at each path, and those at its members.
    here: dict[tuple[str, ...], set[str]] = defaultdict(set)
    below: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for tool, path in paths.items():
        here[tuple(path)].add(tool.route.method)
        if path and _is_parameter(path[-1]):
            below[tuple(path[:-1])].add(tool.route.method)
    split, fields_of = cache(words_of), cache(_field_names)
    cards = []
    for tool, path in paths.items():
        method = tool.route.method
        literal = [part for part in path if not _is_parameter(part)]
        owners = [a for a, b in pairwise(path[:-1]) if _is_parameter(b) and not _is_parameter(a)]
        segments = literal[min(shared, max(len(literal) - 1, 0)) :]
        subject = split(literal[-1]) if literal else []
        owner = [word for part in owners[-1:] for word in split(part) if word not in subject]
        tags, paragraphs = _documentation(tool)
        context = [word for part in (*segments, *tags) for word in split(part)]
        if tool.name != names.path_name(tool.route):
            context += [word for word in split(tool.name) if word not in _ROUTINE]
        cards.append(
            Card(
                tool=tool,
                kind=_kind(tool, path, here[tuple(path)]),
                replaces=method == "PUT" and "PATCH" in here[tuple(path)],
                in_bulk=method in _KINDS and method in below[tuple(path)],
                segments=segments,
                subject=subject,
                owner=owner,
                context=[word for word in _distinct(context) if word not in subject + owner],
                tags=tags,
                paragraphs=paragraphs,
                fields=fields_of(tool.route.setting("serializer_class") or None),
            )
        )
    return cards


def _is_parameter(segment: str) -> bool:
    return "{" in segment


def _distinct(words: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(words))


def _kind(tool: Tool, path: list[str], methods_here: set[str]) -> Kind:
    if tool.read_only:
        return "retrieve" if path and _is_parameter(path[-1]) else "list"
    if tool.route.method in _KINDS:
        return _KINDS[tool.route.method]
    # A POST to orders/{id}/remove_item/ says what it does in words.
    deed = english.DEEDS.get(next(iter(words_of(path[-1])), "")) if path else None
    if tool.route.action == "create" or (tool.route.method == "POST" and "GET" in methods_here):
        return "create"
    return "act" if deed is None or deed == "read" else deed


def _documentation(tool: Tool) -> tuple[tuple[str, ...], list[str]]:
    try:
        tags, description = tool.tags, tool.description
    except Exception:
        logger.warning("%s can be found by its path alone.", tool.route, exc_info=True)
        return (), []
    paragraphs = [plain_text(tool.mark.title), *description.split("\n\n")]
    return tuple(map(str, tags)), [p for p in paragraphs if p.strip() and p != str(tool.route)]


def _field_names(serializer_class: Any) -> str:
    """Read a serializer's field names off its class: building the fields would be slow."""
    meta = getattr(serializer_class, "Meta", None)
    fields = getattr(meta, "fields", None)
    if not isinstance(fields, list | tuple):
        options = getattr(getattr(meta, "model", None), "_meta", None)
        excluded = getattr(meta, "exclude", None) or ()
        fields = [f.name for f in getattr(options, "fields", ()) if f.name not in excluded]
        fields += getattr(serializer_class, "_declared_fields", ())
    return " ".join(_distinct(words_of(" ".join(map(str, fields)))))
