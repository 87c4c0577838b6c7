"""What a search knows of each tool. None of it takes a schema."""

import logging
import textwrap
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from itertools import pairwise, takewhile
from typing import Literal, NamedTuple

from msgspec import Struct

from django_mcp.catalog import names
from django_mcp.catalog.search import english
from django_mcp.catalog.search.clues import Clues, read_clues, sources_of
from django_mcp.catalog.search.words import split_compound, words_of
from django_mcp.protocol.codec import JSONObject
from django_mcp.tools.descriptions import plain_text
from django_mcp.tools.tool import Tool

logger = logging.getLogger("django_mcp")

Kind = Literal["list", "retrieve", "create", "update", "delete", "act"]

_LONGEST_BLURB = 160
_KINDS: dict[str, Kind] = {"PUT": "update", "PATCH": "update", "DELETE": "delete"}
_NAMED_KINDS: dict[frozenset[str], Kind] = {
    frozenset([kind]): kind for kind in ("create", "update", "delete")
}
# What DRF and drf-spectacular put into names, and the method says already.
_ROUTINE = frozenset(words_of("get post put patch delete list retrieve create update destroy id"))
_ROUTINE |= {"partial", "bulk", "pk", "api", "view", "set", "viewset", "detail"}


class Form(NamedTuple):
    """What a tool does, apart from what it does that to."""

    kind: Kind
    #: A PUT beside a PATCH.
    replaces: bool
    #: A write to a whole collection, beside the one to a member.
    in_bulk: bool


class Card(Struct, frozen=True, kw_only=True):
    tool: Tool
    form: Form
    #: Whether it is an @action.
    is_extra: bool
    #: The literal segments of its path, after those that every tool has.
    segments: list[str]
    #: For orders/{id}/notes/, the subject is "notes" and the owner "orders". The context has the
    #: other words of the name, the path and the tags.
    subject: list[str]
    owner: list[str]
    context: list[str]
    #: What its model, its view or its handler calls the subject, in words that the path lacks.
    alias: list[str]
    tags: tuple[str, ...]
    paragraphs: list[str]
    background: str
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
    read, words = cache(read_clues), cache(words_of)
    clues_of = {tool: read(sources_of(tool.route)) for tool in tools}
    parts = _split_segments(paths, clues_of)
    cards = []
    for tool, path in paths.items():
        method, clues = tool.route.method, clues_of[tool]
        literal = [part for part in path if not _is_parameter(part)]
        owners = [a for a, b in pairwise(path[:-1]) if _is_parameter(b) and not _is_parameter(a)]
        segments = literal[min(shared, max(len(literal) - 1, 0)) :]
        subject = parts[literal[-1]] if literal else []
        owner = parts[owners[-1]] if owners else []
        alias = clues.label + [word for word in clues.view if word not in _ROUTINE]
        form = Form(
            kind=_kind(tool, path, here[tuple(path)]),
            replaces=method == "PUT" and "PATCH" in here[tuple(path)],
            in_bulk=(method in _KINDS and method in below[tuple(path)])
            or not english.BULK.isdisjoint(subject),
        )
        # An @action belongs to its viewset's collection, and the model is that collection's.
        is_extra = "name" in tool.route.callback.initkwargs
        if is_extra:
            owner = [word for part in literal[-2:-1] for word in parts[part]] + clues.label
            alias = [word for word in words(tool.route.action) if word not in _ROUTINE]
        elif len(segments) > 1 and path[-2:] == segments[-2:]:
            # The verb that ends orders/{id}/coupons/apply/ is done to the coupons.
            ends_in_verb = form.kind == "act" or path[-1] in english.DEEDS
            alias = alias + parts[path[-2]] if ends_in_verb else alias
        owner = _others(owner, subject)
        alias = _others(alias, subject + owner)
        tags, paragraphs = _documentation(tool)
        context = [word for part in segments for word in parts[part]]
        context += [word for tag in tags for word in words(tag)]
        if tool.name != names.path_name(tool.route):
            context += [word for word in words(tool.name) if word not in _ROUTINE]
        cards.append(
            Card(
                tool=tool,
                form=form,
                is_extra=is_extra,
                segments=segments,
                subject=subject,
                owner=owner,
                context=_others(context, subject + owner),
                alias=alias,
                tags=tags,
                paragraphs=paragraphs,
                background=clues.background,
                fields=_arguments(form.kind, clues),
            )
        )
    return cards


def _split_segments(paths: dict[Tool, list[str]], clues: dict[Tool, Clues]) -> dict[str, list[str]]:
    """Return the words of each segment, as the view that tells the most of them apart has them."""
    parts: dict[str, list[str]] = defaultdict(list)
    seen = ((segment, clues[tool].spelling) for tool, path in paths.items() for segment in path)
    for segment, spelling in dict.fromkeys(seen):
        words = [part for word in words_of(segment) for part in split_compound(word, spelling)]
        parts[segment] = max(parts[segment], words, key=len)
    return parts


def _is_parameter(segment: str) -> bool:
    return "{" in segment


def _others(words: Iterable[str], known: list[str]) -> list[str]:
    """Return each word once, unless it is a known one or that one's singular."""
    others: list[str] = []
    for word in words:
        forms = {word, word + "s", word + "es", word[:-1] + "ies"}
        if forms.isdisjoint(known) and forms.isdisjoint(others):
            others.append(word)
    return others


def _kind(tool: Tool, path: list[str], methods_here: set[str]) -> Kind:
    if tool.read_only:
        return "retrieve" if path and _is_parameter(path[-1]) else "list"
    if tool.route.method in _KINDS:
        return _KINDS[tool.route.method]
    # A POST to orders/{id}/remove_item/ says what it does in words.
    said = [word for word in words_of("".join(path[-1:])) if word not in english.BULK][:1]
    # So does its handler, if that is add_item. A method's name, such as post, does not.
    said += [word for word in words_of(tool.route.action)[:1] if word != tool.route.method.lower()]
    deeds = next(filter(None, map(english.DEEDS.get, said)), frozenset())
    if tool.route.action == "create" or (tool.route.method == "POST" and "GET" in methods_here):
        return "create"
    return _NAMED_KINDS.get(deeds, "act")


def _arguments(kind: Kind, clues: Clues) -> str:
    """Return the names of what a tool can filter by or set."""
    if kind == "list":
        return f"{clues.fields} {clues.filters}"
    return clues.fields if kind in ("create", "update") else ""


def _documentation(tool: Tool) -> tuple[tuple[str, ...], list[str]]:
    try:
        tags, description = tool.tags, tool.description
    except Exception:
        logger.warning("%s can be found by its path alone.", tool.route, exc_info=True)
        return (), []
    paragraphs = [plain_text(tool.mark.title), *description.split("\n\n")]
    return tuple(map(str, tags)), [p for p in paragraphs if p.strip() and p != str(tool.route)]
