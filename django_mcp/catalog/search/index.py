"""Ranking tools for a request in plain words.

FTS5 scores each word. The sum is then weighed by what is the same in every HTTP API: whether the
method suits the verb, and how much of the tool's subject the request has named.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from functools import lru_cache
from heapq import nlargest
from itertools import pairwise
from math import sqrt
from typing import NamedTuple, get_args

from django_mcp.catalog.search import english
from django_mcp.catalog.search.cards import Card, Kind
from django_mcp.catalog.search.english import Deed
from django_mcp.catalog.search.fulltext import FullText
from django_mcp.catalog.search.query import Query, read_query, words_of
from django_mcp.routes.route import Route

_NAMING_FIELDS = {"subject": 1.0, "alias": 0.8, "owner": 0.7, "context": 0.5}
_FIELD_WEIGHTS = _NAMING_FIELDS | {"summary": 0.35, "details": 0.2, "fields": 0.2}
_SYNONYM_WEIGHT = 0.6
_PREFIX_WEIGHT = 0.5
_SHORTEST_PREFIX = 3
#: How well each kind of tool suits each verb. None is for no verb, "other" for an unknown one.
_SUITABILITY: dict[Deed | None, dict[Kind, float]] = {
    None: {"list": 1, "retrieve": 0.9, "create": 0.85, "update": 0.85, "delete": 0.7, "act": 1},
    "read": {"list": 1, "retrieve": 0.85, "act": 0.55},
    "create": {"create": 1, "act": 0.8, "update": 0.45},
    "update": {"update": 1, "act": 0.65, "create": 0.4},
    "delete": {"delete": 1, "act": 0.6},
    "act": {"act": 1, "create": 0.9, "update": 0.75, "list": 0.55, "delete": 0.5},
    "other": {"act": 1, "create": 0.8, "update": 0.8, "list": 0.7, "retrieve": 0.7, "delete": 0.6},
}
_UNSUITABLE = 0.3
_SECOND_CHOICE = 0.45
_ASKED_FOR = 1.15
_WITH_ITS_OWNER = 1.35
#: An action is often asked for in other words than its name's.
_UNNAMED_ACTION = 1.5
#: Tools that do the same to things of the same name make way for other guesses.
_ONE_MORE_ALIKE = 0.8
_CANDIDATES_PER_PLACE = 8
_COST_OF_A_SEGMENT = 0.03
_WORDS_KEPT = 256
_KINDS_OF_REQUEST_KEPT = 32


class Matches(NamedTuple):
    """The cards that have a word, by their numbers."""

    scores: dict[int, float]
    in_subject: list[int]
    in_owner: list[int]


class Index:
    def __init__(self, cards: Sequence[Card]) -> None:
        self._cards = cards
        self._by_name = {card.tool.name: card for card in cards}
        self._by_name |= {str(card.tool.route): card for card in cards}
        split = lru_cache(None)(lambda text: " ".join(words_of(text)))
        self._text = FullText(
            {
                "subject": [" ".join(card.subject) for card in cards],
                "alias": [" ".join(card.alias) for card in cards],
                "owner": [" ".join(card.owner) for card in cards],
                "context": [" ".join(card.context) for card in cards],
                "summary": [split(" ".join(card.paragraphs[:1])) for card in cards],
                "details": [split(" ".join([*c.paragraphs[1:], c.background])) for c in cards],
                "fields": [card.fields for card in cards],
            }
        )
        self._vocabulary = {w for c in cards for w in (*c.subject, *c.context)}
        #: The subjects of several words, by their initials and by those words run together.
        self._phrases: dict[str, tuple[list[str], float]] = {}
        for words in (card.subject for card in cards if len(card.subject) > 1):
            self._phrases.setdefault("".join(word[0] for word in words), (words, _SYNONYM_WEIGHT))
            for pair in (words, *map(list, pairwise(words))):
                self._phrases.setdefault(_singular("".join(pair)), (pair, 1.0))
        self._matches = lru_cache(_WORDS_KEPT)(self._look_up)
        self._fitness = lru_cache(_KINDS_OF_REQUEST_KEPT)(self._weigh)

    def search(self, text: str, limit: int, refused: Container[Route]) -> list[Card]:
        """Return the best tools first. A tool's exact name, or its method and path, leads."""
        scores = self._score(read_query(text))
        cards = self._cards
        allowed = (n for n in sorted(scores) if cards[n].tool.route not in refused)
        candidates = nlargest(limit * _CANDIDATES_PER_PLACE, allowed, key=scores.__getitem__)
        alike: Counter[tuple[str, ...]] = Counter()
        for number in candidates:
            card = cards[number]
            purpose = ("list" if card.kind == "retrieve" else card.kind, *card.subject)
            scores[number] *= _ONE_MORE_ALIKE ** alike[purpose]
            alike[purpose] += 1
        best = [cards[number] for number in nlargest(limit, candidates, key=scores.__getitem__)]
        named = self._by_name.get(text.strip())
        if named is None or named.tool.route in refused:
            return best
        return [named, *(card for card in best if card is not named)][:limit]

    def _score(self, query: Query) -> dict[int, float]:
        totals: dict[int, float] = {}
        named: Counter[int] = Counter()
        owned: set[int] = set()
        for word, weight in self._terms(query).items():
            matches = self._matches(word, word in query.verbs)
            totals |= {n: totals.get(n, 0) + weight * s for n, s in matches.scores.items()}
            named.update(matches.in_subject)
            owned.update(matches.in_owner)
        for number, count in named.items():
            totals[number] *= 1 + min(1, count / (len(self._cards[number].subject) or 1))
        for number in owned & named.keys():
            totals[number] *= _WITH_ITS_OWNER
        for number in owned - named.keys():
            if self._cards[number].is_extra:
                totals[number] *= _UNNAMED_ACTION
        replaces = not query.verbs.isdisjoint(("replace", "overwrite"))
        fitness = self._fitness(query.deeds, query.one, query.many, replaces)
        return {number: total * fitness[number] for number, total in totals.items()}

    def _weigh(self, deeds: frozenset[Deed], one: bool, many: bool, replaces: bool) -> list[float]:
        """Return how well each tool suits a kind of request, whatever that is about."""
        rows = [_SUITABILITY[deed] for deed in deeds] or [_SUITABILITY[None]]
        kinds = {kind: max(row.get(kind, _UNSUITABLE) for row in rows) for kind in get_args(Kind)}
        if one and not many:
            kinds["retrieve"] = kinds["list"]
        in_bulk = _ASKED_FOR if many else _SECOND_CHOICE
        return [
            kinds["act" if card.is_extra and "other" in deeds else card.kind]
            * (in_bulk if card.in_bulk else 1)
            * (_UNSUITABLE if card.replaces and not replaces else 1)
            / (1 + _COST_OF_A_SEGMENT * len(card.segments))
            for card in self._cards
        ]

    def _terms(self, query: Query) -> dict[str, float]:
        """Add the API's own spelling: "webhook" for "web hook", "sales orders" for "SO"."""
        terms = dict(query.terms)
        for first, second in pairwise(query.words):
            joined = first + second
            if not self._vocabulary.isdisjoint((joined, joined + "s")):
                terms.setdefault(joined, 1.0)
        for word, weight in query.terms.items():
            if self._vocabulary.isdisjoint((word, word + "s", _singular(word))):
                phrase = self._phrases.get(word) or self._phrases.get(_singular(word))
                parts, likeness = phrase or ([], 0)
                for part in parts:
                    terms.setdefault(part, weight * likeness)
            # To send again is to resend.
            if "again" in query.words and "re" + word in self._vocabulary:
                terms.setdefault("re" + word, 1.0)
        # To retrain is to train.
        if "other" in query.deeds:
            terms.setdefault(query.words[0].removeprefix("re"), 1.0)
        return terms

    def _look_up(self, word: str, is_verb: bool) -> Matches:
        totals: dict[int, float] = defaultdict(float)
        numbers: dict[str, list[int]] = {}
        for field in _NAMING_FIELDS if is_verb else _FIELD_WEIGHTS:
            # The stemmer leaves "statuses" and "status" apart.
            forms = [word, word[:-2]] if word.endswith("uses") else [word]
            scores = dict(self._text.scores(field, forms))
            if field in _NAMING_FIELDS and not is_verb:
                scores = self._near_misses(field, word, found=bool(scores)) | scores
            if field == "subject" and (root := english.root_of(word)):
                rows = self._text.scores(field, [root], prefix=True)
                scores = {number: score * _PREFIX_WEIGHT for number, score in rows} | scores
            numbers[field] = list(scores)
            for number, score in scores.items():
                totals[number] += _FIELD_WEIGHTS[field] * score
        # Two words of a request that match a little say more than one that matches everywhere.
        damped = {number: sqrt(total) for number, total in totals.items()}
        return Matches(damped, [*{*numbers["subject"], *numbers["alias"]}], numbers["owner"])

    def _near_misses(self, field: str, word: str, *, found: bool) -> dict[int, float]:
        misses: dict[int, float] = {}
        if not found and len(word) >= _SHORTEST_PREFIX:
            # Either may be the other's abbreviation: "repo" and "repository".
            starts = {word[:end] for end in range(_SHORTEST_PREFIX, len(word))} & self._vocabulary
            rows = self._text.scores(field, [word], prefix=True)
            rows += self._text.scores(field, starts) if starts else []
            misses = {number: score * _PREFIX_WEIGHT for number, score in rows}
        if synonyms := english.SYNONYMS.get(word) or english.SYNONYMS.get(_singular(word)):
            weight = _SYNONYM_WEIGHT / 2 if found else _SYNONYM_WEIGHT
            misses |= {n: score * weight for n, score in self._text.scores(field, synonyms)}
        return misses


def _singular(word: str) -> str:
    return word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s")
