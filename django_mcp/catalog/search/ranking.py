"""Ranking tools for a request in plain words.

The words' scores are summed, and then weighed by what is the same in every HTTP API: whether the
method suits the verb, and how much of the tool's subject the request has named.
"""

from collections import Counter
from collections.abc import Container, Sequence
from heapq import nlargest

from django_mcp.catalog.search.cards import Card
from django_mcp.catalog.search.english import Deed
from django_mcp.catalog.search.forms import Form, Kind
from django_mcp.catalog.search.index import Index
from django_mcp.catalog.search.query import Query, read_query
from django_mcp.routes.route import Route

#: How well each kind of tool suits each verb. None is for no verb.
_SUITABILITY: dict[Deed | None, dict[Kind, float]] = {
    None: {"list": 1, "retrieve": 0.9, "create": 0.85, "update": 0.85, "delete": 0.7, "act": 1},
    "read": {"list": 1, "retrieve": 0.85, "act": 0.55},
    "create": {"create": 1, "act": 0.8, "update": 0.45},
    "update": {"update": 1, "act": 0.65, "create": 0.4},
    "delete": {"delete": 1, "act": 0.6},
    "act": {"act": 1, "create": 0.8, "update": 0.8, "list": 0.6, "retrieve": 0.5, "delete": 0.55},
}
_UNSUITABLE = 0.3
_SECOND_CHOICE = 0.45
_ASKED_FOR = 1.15
_COST_OF_A_SEGMENT = 0.07
_WITH_ITS_OWNER = 1.45
_ONE_MORE_ALIKE = 0.8
_CANDIDATES_PER_PLACE = 8


class Ranking:
    def __init__(self, cards: Sequence[Card]) -> None:
        self._cards = cards
        self._index = Index(cards)
        self._by_name = {card.tool.name: card for card in cards}
        self._by_name |= {str(card.tool.route): card for card in cards}
        self._forms = {card.form for card in cards}
        self._brevity = [1 / (1 + _COST_OF_A_SEGMENT * len(card.segments)) for card in cards]

    def search(self, text: str, limit: int, refused: Container[Route]) -> list[Card]:
        """Return the best tools first. A tool's exact name, or its method and path, leads."""
        scores, cards = self._score(read_query(text)), self._cards
        allowed = (n for n in sorted(scores) if cards[n].tool.route not in refused)
        candidates = nlargest(limit * _CANDIDATES_PER_PLACE, allowed, key=scores.__getitem__)
        scores = self._varied({number: scores[number] for number in candidates})
        best = [cards[number] for number in nlargest(limit, scores, key=scores.__getitem__)]
        named = self._by_name.get(text.strip())
        if named is None or named.tool.route in refused:
            return best
        return [named, *(card for card in best if card is not named)][:limit]

    def _score(self, query: Query) -> dict[int, float]:
        cards = self._cards
        totals: dict[int, float] = {}
        named: dict[int, float] = {}
        owned: set[int] = set()
        for weight, matches in self._index.match(query):
            totals |= {n: totals.get(n, 0) + weight * s for n, s in matches.scores.items()}
            named |= {n: named.get(n, 0) + share for n, share in matches.names.items()}
            owned.update(matches.in_owner)
        for number, count in named.items():
            totals[number] *= 1 + min(1, count / (len(cards[number].subject) or 1))
        for number in owned:
            # An action may be asked for in other words than its name's, though not by a plain verb.
            if number in named or (cards[number].is_extra and not query.verbs):
                totals[number] *= _WITH_ITS_OWNER
        fitness = {form: _fitness(form, query) for form in self._forms}
        return {n: t * fitness[cards[n].form] * self._brevity[n] for n, t in totals.items()}

    def _varied(self, scores: dict[int, float]) -> dict[int, float]:
        """Mark down each tool that does the same as a better one, to a thing of the same name."""
        alike: Counter[tuple[str, ...]] = Counter()
        varied = {}
        for number, score in scores.items():
            card = self._cards[number]
            purpose = ("list" if card.form.kind == "retrieve" else card.form.kind, *card.subject)
            varied[number] = score * _ONE_MORE_ALIKE ** alike[purpose]
            alike[purpose] += 1
        return varied


def _fitness(form: Form, query: Query) -> float:
    """Return how well a tool suits a request, whatever the two are about."""
    kind = "list" if form.kind == "retrieve" and query.one and not query.many else form.kind
    fitness = max(_SUITABILITY[deed].get(kind, _UNSUITABLE) for deed in query.deeds or [None])
    if form.in_bulk:
        fitness *= _ASKED_FOR if query.many else _SECOND_CHOICE
    if form.replaces and query.verbs.isdisjoint(("replace", "overwrite")):
        fitness *= _UNSUITABLE
    return fitness
