"""What an API covers, in few enough words for a tool's description."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from django_mcp.catalog.search.cards import Card
from django_mcp.catalog.search.words import words_of

# Clients cut a description at about 2 KB.
_MOST_BYTES = 1200
_MOST_EXAMPLES = 80
_LONGEST_EXAMPLE = 24


def describe_areas(cards: Iterable[Card]) -> str:
    """Name the tags, largest first, each with as many of its collections as there is room for."""
    sizes: Counter[str] = Counter()
    collections: dict[str, list[Card]] = defaultdict(list)
    spellings: dict[str, str] = {}
    for card in cards:
        for tag in filter(None, card.tags[:1] or card.segments[:1]):
            # A project's "Orders" and the "orders" that is derived from a path are one area.
            area = spellings.setdefault(tag.casefold(), tag)
            sizes[area] += 1
            if card.form.kind == "list" and not (card.is_extra and card.tool.route.parameters):
                collections[area].append(card)
    examples = {area: _examples(area, collections[area]) for area, _ in sizes.most_common()}
    for count in range(min(max(map(len, examples.values()), default=0), _MOST_EXAMPLES), -1, -1):
        parts = [_with_examples(area, names, count) for area, names in examples.items()]
        if len((text := ", ".join(parts)).encode()) <= _MOST_BYTES:
            return text
    kept = text.encode()[:_MOST_BYTES].decode(errors="ignore").rpartition(", ")[0]
    return f"{kept} and more"


def _examples(area: str, cards: list[Card]) -> list[str]:
    """The main things are near the root and have short names: "orders", then "order-line-notes"."""
    ranked = sorted(
        (len(card.tool.route.parameters), len(card.subject), len(name), name)
        for card in cards
        for name in card.segments[-1:]
        if _adds_to(area, name)
    )
    return list(dict.fromkeys(name for *_, name in ranked))


def _adds_to(area: str, name: str) -> bool:
    words = " ".join(words_of(name)).removesuffix("s")
    return len(name) <= _LONGEST_EXAMPLE and words not in " ".join(words_of(area))


def _with_examples(area: str, names: list[str], count: int) -> str:
    shown = names[:count]
    if not shown:
        return area
    return f"{area} ({', '.join(shown)}{', …' if len(names) > count else ''})"
