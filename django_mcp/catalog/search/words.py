"""Splitting text into words, and telling which words are akin."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

_WORD = re.compile(r"[^\W_]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_INFLECTION = re.compile(r"(?<=...)(?:(?<=(.))\1)?(?:ed|ing)$")
_SHORTEST_PART = 3
_SHORTEST_ROOT = 5


def words_of(text: str) -> list[str]:
    """Split prose, paths, snake_case and camelCase alike. Only letters and digits remain."""
    return _WORD.findall(_CAMEL_HUMP.sub(" ", unicodedata.normalize("NFKC", text)).lower())


def singular(word: str) -> str:
    return word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s")


class Vocabulary:
    """Some words, in the singular."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = set(map(singular, set(words)))
        self._by_edge: dict[str, list[str]] = defaultdict(list)
        for word in self._words:
            for edge in _edges(word):
                self._by_edge[edge].append(word)

    def __contains__(self, word: str) -> bool:
        return singular(word) in self._words

    def relatives_of(self, word: str) -> set[str]:
        """Find what stemming leaves apart: repo(sitory), submi(t|ssion) and (auto)translate."""
        word = singular(_INFLECTION.sub("", word))
        near = (other for edge in _edges(word) for other in self._by_edge.get(edge, ()))
        return {other for other in near if _is_part(*sorted((word, other), key=len))}


def _edges(word: str) -> tuple[str, str]:
    return word[:_SHORTEST_PART], word[-_SHORTEST_PART:]


def _is_part(short: str, long: str) -> bool:
    if len(short) > _SHORTEST_PART and long.endswith(short):
        return True
    root = short[: max(_SHORTEST_ROOT, len(short) - 2)]
    return len(short) >= _SHORTEST_PART and long.startswith(root)


def split_compound(word: str, spelling: frozenset[str]) -> list[str]:
    """Split "giftcards" as GiftCardViewSet does. The last part may be in the plural."""
    for end in range(len(word) - _SHORTEST_PART, _SHORTEST_PART - 1, -1):
        head, rest = word[:end], word[end:]
        if head in spelling and any(known[:3] == rest[:3] for known in spelling):
            return [head, *split_compound(rest, spelling)]
    return [word]
