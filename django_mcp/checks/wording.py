"""Keeping a message short when a mistake is common to many routes."""

from collections.abc import Iterable

MOST_NAMED = 3


def some_of(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    named, rest = ", ".join(distinct[:MOST_NAMED]), len(distinct) - MOST_NAMED
    return f"{named} and {rest:,} more" if rest > 0 else named
