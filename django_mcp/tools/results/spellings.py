"""What APIs call the query parameters of their pages."""

import re
from collections.abc import Iterable

Query = dict[str, list[str]]

PAGE = ("page", "pagenumber", "pagenum", "pageno", "p")
OFFSET = ("offset", "skip", "pageoffset")
CURSOR = ("cursor", "pagetoken", "pagecursor", "nexttoken", "marker", "after")
SIZE = ("pagesize", "perpage", "limit", "pagelimit", "size")

_PUNCTUATION = re.compile(r"[\W_]+")


def folded(name: str) -> str:
    """Make one name of page_size, pageSize and page[size]."""
    return _PUNCTUATION.sub("", name).lower()


def spelt(kind: Iterable[str], names: Iterable[str]) -> str | None:
    """Return the likeliest of these names to be a parameter of that kind."""
    spellings = {folded(name): name for name in names}
    return next((spellings[name] for name in kind if name in spellings), None)
