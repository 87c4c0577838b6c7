"""Which of a URLconf's patterns gets a path that several of them match."""

import re
from functools import cached_property
from typing import Any

from django.urls import Resolver404, ResolverMatch, resolve
from django.urls.resolvers import RegexPattern, RoutePattern

from django_mcp.routes.paths import PathTemplate

# Text that stands for itself, and that no quantifier makes optional.
_LITERAL = re.compile(r"[\w/-]*(?![?*{])")


class Precedence:
    """Django tries each pattern in turn, which for every route would take quadratic time."""

    def __init__(self, urlconf: Any = None) -> None:
        self.urlconf = urlconf
        self._places: dict[PathTemplate, int] = {}

    def add(self, template: PathTemplate) -> None:
        """Note the next view of the URLconf, DRF's or not."""
        self._places[template] = len(self._places)

    def contest(self, path: str, own: PathTemplate) -> ResolverMatch | None:
        """Resolve a path, unless no pattern before its own matches it."""
        starts = (path[:end] for end in range(1, len(path) + 1))
        rivals = (rival for start in starts for rival in self._by_start.get(start, ()))
        earlier = (rival for rival in rivals if self._places[rival] < self._places[own])
        if not any(_matches(rival, path) for rival in earlier):
            return None
        try:
            return resolve(path, self.urlconf)
        except Resolver404:
            return None

    @cached_property
    def _by_start(self) -> dict[str, list[PathTemplate]]:
        found: dict[str, list[PathTemplate]] = {}
        for template in self._places:
            found.setdefault(_start_of(template), []).append(template)
        return found


def _start_of(template: PathTemplate) -> str:
    """Return text with which every path that a template matches must start."""
    start = "/"
    for pattern in () if template.is_translated else template.patterns:
        text = str(pattern)
        if type(pattern) is RegexPattern and text.startswith("^") and "|" not in text:
            text = text[1:]
        elif type(pattern) is not RoutePattern:
            break
        literal = match[0] if (match := _LITERAL.match(text)) else ""
        start += literal
        if literal != text:
            break
    return start


def _matches(template: PathTemplate, path: str) -> bool:
    rest = path.removeprefix("/")
    for pattern in template.patterns:
        if not (match := pattern.match(rest)):
            return False
        rest = match[0]
    return True
