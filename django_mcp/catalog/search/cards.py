"""What a search knows of each tool. None of it takes a schema."""

import logging
import textwrap
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from itertools import pairwise, takewhile

from msgspec import Struct

from django_mcp.catalog import names
from django_mcp.catalog.search import english
from django_mcp.catalog.search.clues import Clues, read_clues, sources_of
from django_mcp.catalog.search.forms import Form, Kind, Path, forms_of, is_parameter
from django_mcp.catalog.search.words import split_compound, words_of
from django_mcp.protocol.codec import JSONObject
from django_mcp.tools.descriptions import plain_text
from django_mcp.tools.tool import Tool

logger = logging.getLogger("django_mcp")

_LONGEST_BLURB = 160
# What is put into the names of all views and operations.
_ROUTINE = frozenset(words_of("get post put patch delete list retrieve create update destroy id"))
_ROUTINE |= {"partial", "bulk", "pk", "api", "view", "set", "viewset", "detail"}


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
    paths = {tool: tuple(filter(None, tool.route.path.split("/"))) for tool in tools}
    columns = zip(*paths.values(), strict=False)
    shared = sum(not is_parameter(c[0]) for c in takewhile(lambda c: len(set(c)) == 1, columns))
    read = cache(read_clues)
    clues = {tool: read(sources_of(tool.route)) for tool in tools}
    forms, parts = forms_of(paths), _split_segments(paths, clues)
    return [_card(tool, paths[tool], forms[tool], clues[tool], parts, shared) for tool in tools]


def _card(
    tool: Tool, path: Path, form: Form, clues: Clues, parts: dict[str, list[str]], shared: int
) -> Card:
    """``parts`` has the words of each segment. All paths begin with ``shared`` literal ones."""
    literal = [part for part in path if not is_parameter(part)]
    segments = literal[min(shared, max(len(literal) - 1, 0)) :]
    subject = parts[literal[-1]] if literal else []
    # An @action belongs to its viewset's collection, and the model is that collection's.
    if is_extra := "name" in tool.route.callback.initkwargs:
        owner = [word for part in literal[-2:-1] for word in parts[part]] + clues.label
        alias = _telling(words_of(tool.route.action))
    else:
        owners = [a for a, b in pairwise(path[:-1]) if is_parameter(b) and not is_parameter(a)]
        owner = parts[owners[-1]] if owners else []
        alias = clues.label + _telling(clues.view)
        # The verb that ends orders/{id}/coupons/apply/ is done to the coupons.
        ends_in_two_words = len(segments) > 1 and list(path[-2:]) == segments[-2:]
        if ends_in_two_words and (form.kind == "act" or path[-1] in english.DEEDS):
            alias += parts[path[-2]]
    owner = _others(owner, subject)
    tags, paragraphs = _documentation(tool)
    context = [word for part in segments for word in parts[part]] + words_of(" ".join(tags))
    if tool.name != names.path_name(tool.route):
        context += _telling(words_of(tool.name))
    return Card(
        tool=tool,
        form=form,
        is_extra=is_extra,
        segments=segments,
        subject=subject,
        owner=owner,
        context=_others(context, subject + owner),
        alias=_others(alias, subject + owner),
        tags=tags,
        paragraphs=paragraphs,
        background=clues.background,
        fields=_arguments(form.kind, clues),
    )


def _telling(words: list[str]) -> list[str]:
    return [word for word in words if word not in _ROUTINE]


def _split_segments(paths: dict[Tool, Path], clues: dict[Tool, Clues]) -> dict[str, list[str]]:
    """Return the words of each segment, as the view that tells the most of them apart has them."""
    parts: dict[str, list[str]] = defaultdict(list)
    seen = ((segment, clues[tool].spelling) for tool, path in paths.items() for segment in path)
    for segment, spelling in dict.fromkeys(seen):
        words = [part for word in words_of(segment) for part in split_compound(word, spelling)]
        parts[segment] = max(parts[segment], words, key=len)
    return parts


def _others(words: Iterable[str], known: list[str]) -> list[str]:
    """Return each word once, unless it is a known one or that one's singular."""
    others: list[str] = []
    for word in words:
        forms = {word, word + "s", word + "es", word[:-1] + "ies"}
        if forms.isdisjoint(known) and forms.isdisjoint(others):
            others.append(word)
    return others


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
