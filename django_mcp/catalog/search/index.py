"""Which tools have a word or one like it, and how much that says. FTS5 gives the scores."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise
from math import sqrt
from typing import NamedTuple

from django_mcp.catalog.search.cards import Card
from django_mcp.catalog.search.fulltext import FullText
from django_mcp.catalog.search.query import Query
from django_mcp.catalog.search.thesaurus import synonyms_of
from django_mcp.catalog.search.words import Vocabulary, singular, words_of

_NAMING_FIELDS = {"subject": 1.0, "alias": 0.8, "owner": 0.7, "context": 0.5}
_FIELD_WEIGHTS = _NAMING_FIELDS | {"summary": 0.5, "details": 0.2, "fields": 0.2}
#: Where a synonym or a related word counts too, and for how much.
_LOOSE_FIELDS = {*_NAMING_FIELDS, "summary"}
_LIKENESS = 0.5
_BY_ALIAS = 0.5
_WORDS_KEPT = 256


class Matches(NamedTuple):
    """The cards that have a word, by their numbers."""

    scores: dict[int, float]
    #: How far the word names the card's subject.
    names: dict[int, float]
    in_owner: list[int]


class Index:
    def __init__(self, cards: Sequence[Card]) -> None:
        split = cache(lambda text: " ".join(words_of(text)))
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
        self._vocabulary = Vocabulary(word for c in cards for word in (*c.subject, *c.context))
        self._by_initials = {
            "".join(word[0] for word in card.subject): card.subject
            for card in reversed(cards)
            if len(card.subject) > 1
        }
        self._matches = lru_cache(_WORDS_KEPT)(self._look_up)

    def match(self, query: Query) -> list[tuple[float, Matches]]:
        """Return the weight and the matches of each term."""
        terms = self._other_spellings(query) | query.terms
        return [(weight, self._matches(w, w in query.verbs)) for w, weight in terms.items()]

    def _other_spellings(self, query: Query) -> dict[str, float]:
        """Find the API's own: "webhook" for "web hook", and "sales orders" for "SO"."""
        pairs = map("".join, pairwise(query.words))
        terms = {pair: 1.0 for pair in pairs if pair in self._vocabulary}
        for word, weight in query.terms.items():
            if word not in self._vocabulary:
                parts = self._by_initials.get(word) or self._by_initials.get(singular(word), [])
                terms |= dict.fromkeys(parts, weight * _LIKENESS)
        return terms

    def _look_up(self, word: str, is_plain_verb: bool) -> Matches:
        likes: list[str] = []
        if not is_plain_verb:
            likes = sorted(synonyms_of(word) | self._vocabulary.relatives_of(word))
        totals: dict[int, float] = defaultdict(float)
        found: dict[str, dict[int, float]] = {}
        for field in _NAMING_FIELDS if is_plain_verb else _FIELD_WEIGHTS:
            near = self._text.scores(field, likes) if likes and field in _LOOSE_FIELDS else {}
            found[field] = {number: score * _LIKENESS for number, score in near.items()}
            found[field].update(self._text.scores(field, [word]))
            for number, score in found[field].items():
                totals[number] += _FIELD_WEIGHTS[field] * score
        return Matches(
            # Two words that match a little say more than one that matches everywhere.
            scores={number: sqrt(total) for number, total in totals.items()},
            names=dict.fromkeys(found["alias"], _BY_ALIAS) | dict.fromkeys(found["subject"], 1.0),
            in_owner=list(found["owner"]),
        )
