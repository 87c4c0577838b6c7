"""Reading a search: what it is about, and what is to be done to that."""

import re
from itertools import pairwise

from msgspec import Struct

from django_mcp.catalog.search import english
from django_mcp.catalog.search.english import Deed
from django_mcp.catalog.search.words import words_of

_ONESELF = re.compile(r"\b(am i|i am|my own|(logged|signed) in|current user)\b")
_HOW_TO = re.compile(r"(how|where) (to|(do|can|would|should) (i|we|you))\b|(what|which) tool")
_MOST_TERMS = 24
_VERB_WEIGHT = 0.5
_SETTING_WEIGHT = 0.65


class Query(Struct, frozen=True):
    words: list[str]
    #: The words to look for, each with its weight.
    terms: dict[str, float]
    #: The terms that say no more than a method does. They count only where a tool is named so.
    verbs: frozenset[str]
    deeds: frozenset[Deed]
    one: bool
    many: bool


def read_query(text: str) -> Query:
    words = _with_plain_verb(words_of(text))
    asks = bool(words) and words[0] in english.QUESTIONS and not _HOW_TO.match(" ".join(words))
    verbs = {} if asks else _verbs_in(words)
    deeds: set[Deed] = {"read"} if asks else {deed for meant in verbs.values() for deed in meant}
    if not deeds and "new" in words:
        deeds = {"create"}
    plain_verbs = frozenset(verb for verb, meant in verbs.items() if meant in english.PLAIN_DEEDS)
    terms: dict[str, float] = {}
    weight = 1.0
    for word in words:
        if word in plain_verbs:
            terms.setdefault(word, _VERB_WEIGHT)
        elif word not in english.FILLERS and len(terms) < _MOST_TERMS:
            terms.setdefault(word, weight)
        elif word in english.PREPOSITIONS and terms.keys() - verbs:
            weight = _SETTING_WEIGHT
    if _ONESELF.search(" ".join(words)):
        terms.setdefault("me", 1.0)
    if words[:1] == ["who"]:
        terms.setdefault("user", _VERB_WEIGHT)
    return Query(
        words=words,
        terms=terms,
        verbs=plain_verbs,
        deeds=frozenset(deeds),
        one=not english.ONE.isdisjoint(words) or any(map(str.isdigit, words)),
        many=not english.MANY.isdisjoint(words),
    )


def _with_plain_verb(words: list[str]) -> list[str]:
    """Make "reject the offer" of "turn the offer down"."""
    for start, first in enumerate(words):
        for end, particle in enumerate(words[start + 1 : start + 6], start + 1):
            if verb := english.PHRASAL_VERBS.get((first, particle)):
                return [*words[:start], verb, *words[start + 1 : end], *words[end + 1 :]]
    return words


def _verbs_in(words: list[str]) -> dict[str, frozenset[Deed]]:
    """Find the first verb, and each that opens a further clause."""
    verbs: dict[str, frozenset[Deed]] = {}
    for position, (before, word) in enumerate(pairwise(["", *words])):
        if before in english.DETERMINERS or (verbs and before not in ("and", "then", "or")):
            continue
        later = words[position + 1 : position + 5]
        # "Take the book out" is "take out".
        forms = [*(f"{word} {particle}" for particle in later), word]
        if position == 0 and word.endswith("ing"):
            forms += [word[:-3], word[:-3] + "e"]
        if deeds := next(filter(None, map(english.DEEDS.get, forms)), None):
            verbs[word] = deeds
        elif word not in english.FILLERS and not position and english.AFTER_A_VERB & {*later[:1]}:
            verbs[word] = frozenset(["act", "delete"] if word.startswith("un") else ["act"])
    return verbs
