"""Reading a search: what it is about, and what is to be done to that."""

import re
import unicodedata
from itertools import pairwise

from msgspec import Struct

from django_mcp.catalog.search import english
from django_mcp.catalog.search.english import Deed

_WORD = re.compile(r"[^\W_]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ONESELF = re.compile(r"\b(am i|i am|my own|(logged|signed) in|current user)\b")
_HOW_TO = re.compile(r"(how|where) (to|(do|can|would|should) (i|we|you))\b|(what|which) tool")
# In "void an invoice" and "top up a card", the first word is a verb even if it is not a known one.
_AFTER_A_VERB = (english.DETERMINERS - {"that"}) | {"up", "out", "off", "back"}
_MOST_TERMS = 24
_VERB_WEIGHT = 0.5
_SETTING_WEIGHT = 0.5


def words_of(text: str) -> list[str]:
    """Split prose, paths, snake_case and camelCase alike. Only letters and digits remain."""
    return _WORD.findall(_CAMEL_HUMP.sub(" ", unicodedata.normalize("NFKC", text)).lower())


class Query(Struct, frozen=True):
    words: list[str]
    #: The words to look for, each with its weight.
    terms: dict[str, float]
    #: The terms that say what to do. They count only where a tool is named for them.
    verbs: frozenset[str]
    deeds: frozenset[Deed]
    one: bool
    many: bool


def read_query(text: str) -> Query:
    words = _with_plain_verb(words_of(text))
    asks = bool(words) and words[0] in english.QUESTIONS and not _HOW_TO.match(" ".join(words))
    verbs = {} if asks else _verbs_in(words)
    deeds = set(verbs.values())
    if asks:
        deeds = {"read"}
    elif not deeds and "new" in words:
        deeds = {"create"}
    elif not deeds and not {"want", "need"}.isdisjoint(words):
        deeds = {"create", "read"}
    elif not deeds and not _AFTER_A_VERB.isdisjoint(words[1:2]) and words[0] not in english.FILLERS:
        deeds = {"other"}
    plain_verbs = frozenset(verb for verb, deed in verbs.items() if deed != "act")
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


def _verbs_in(words: list[str]) -> dict[str, Deed]:
    """Find the first verb, and each that opens a further clause."""
    verbs: dict[str, Deed] = {}
    for position, (before, word) in enumerate(pairwise(["", *words])):
        if before in english.DETERMINERS or (verbs and before not in ("and", "then", "or")):
            continue
        # "Take the book out" is "take out".
        forms = [f"{word} {later}" for later in words[position + 1 : position + 5]]
        forms.append(word)
        if position == 0 and word.endswith("ing"):
            forms += [word[:-3], word[:-3] + "e"]
        deed = next((english.DEEDS[form] for form in forms if form in english.DEEDS), None)
        if deed is not None:
            verbs[word] = deed
    return verbs
