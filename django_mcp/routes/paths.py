"""A chain of URL patterns, read as a template and filled in."""

import re
from collections.abc import Mapping
from functools import cached_property, lru_cache
from itertools import product
from typing import Any, NamedTuple

from django.conf import settings
from django.urls.resolvers import LocalePrefixPattern, RoutePattern
from django.utils import translation
from django.utils.regex_helper import normalize

from django_mcp.exceptions import ArgumentError, quoted

_ROUTE_PARAMETER = re.compile(r"<(?:[^>:]+:)?([^>]+)>")
_UNNAMED = re.compile(r"_(\d+)")
# A control character, or a segment that is empty or all dots. A folder may end in a slash.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f]|(\A|/)\.{0,2}/|\A\Z|(\A|/)\.{1,2}\Z")
# What DRF's routers write: literal text and flat, named groups.
_FLAT_GROUP = re.compile(r"\(\?P<(\w+)>[^()\\]*\)")
_FLAT_REGEX = re.compile(rf"\^?((?:[\w/-]|{_FLAT_GROUP.pattern})*)\$?")
# Values that fit the stock converters, for a path that must resolve and will not be looked up.
_SAMPLES = ("0", "a", "00000000-0000-0000-0000-000000000000")


class Spelling(NamedTuple):
    """One way to write a pattern."""

    #: For the % operator, with the value of each group by name.
    form: str
    groups: tuple[str, ...]

    @classmethod
    def of(cls, pieces: list[str]) -> "Spelling":
        """Join literal text, at the even places, with the names of groups, at the odd ones."""
        parts = (f"%({p})s" if i % 2 else p.replace("%", "%%") for i, p in enumerate(pieces))
        return cls("".join(parts), tuple(pieces[1::2]))


class PathTemplate:
    """The patterns from the root of a URLconf to one view.

    ``reverse()`` will not do: it needs a name, quotes its result and adds the script prefix.
    """

    def __init__(self, patterns: tuple[Any, ...]) -> None:
        self.patterns = patterns

    @cached_property
    def source(self) -> str:
        """The patterns as written, joined, with no language prefix."""
        return "".join(str(p) for p in self.patterns if not isinstance(p, LocalePrefixPattern))

    @cached_property
    def text(self) -> str:
        """The path with every optional part, such as ``/api/books/{pk}/``."""
        names = {name: f"{{{name}}}" for name in self.parameters}
        return "/" + "".join(
            options[-1].form % names if options else str(pattern).strip("^$")
            for pattern, options in zip(self.patterns, self._spellings, strict=True)
            if not isinstance(pattern, LocalePrefixPattern)
        )

    @cached_property
    def parameters(self) -> dict[str, bool]:
        """The name of each group, and whether it is required."""
        return {
            name: name in options[0].groups
            for options in self._spellings
            if options
            for name in options[-1].groups
        }

    @property
    def can_be_filled(self) -> bool:
        return all(self._spellings)

    def display(self, names: Mapping[str, str]) -> str:
        """Return ``text`` with each group replaced by its entry in ``names``."""
        text = self.text
        for group, name in names.items():
            text = text.replace(f"{{{group}}}", name)
        return text

    def other_choices(self, name: str, value: str) -> str | None:
        """Return what a group such as ``(?P<version>v2|v3)`` lists, if the value is not there."""
        listed = re.search(rf"\(\?P<{name}>\(?([\w|-]+)\)?\)", self.source)
        return listed[1] if listed and value not in listed[1].split("|") else None

    def fill(self, values: Mapping[str, str]) -> str:
        """Build the path that these patterns would split back into exactly these values."""
        for value in values.values():
            if _UNSAFE.search(value):
                raise ArgumentError(f"{quoted(value)} cannot be part of a path.")
        if not self.is_translated:
            return self._fill(self._spellings, values)
        language = translation.get_language() or settings.LANGUAGE_CODE
        if getattr(self.patterns[0], "language_prefix", ""):
            # LocaleMiddleware will read the prefix back as one of LANGUAGES: "en", not "en-us".
            language = translation.get_supported_language_variant(language)
        with translation.override(language):
            return self._fill(self._spell(), values)

    def fill_loosely(self, values: Mapping[str, str]) -> str:
        """Build a path as ``fill`` does, making up the required values that are missing."""
        missing = [
            name for name, needed in self.parameters.items() if needed and name not in values
        ]
        for samples in product(_SAMPLES, repeat=len(missing)):
            try:
                return self.fill({**values, **dict(zip(missing, samples, strict=True))})
            except ArgumentError:
                continue
        raise ArgumentError(f"The path {self.text} needs {', '.join(missing) or 'other values'}.")

    def route(self) -> str:
        """Return what ``ResolverMatch.route`` is for these patterns, in the active language."""
        return self._join() if self.is_translated else self._fixed_route

    @cached_property
    def _fixed_route(self) -> str:
        return self._join()

    def _join(self) -> str:
        route = ""
        for pattern in reversed(self.patterns):
            route = outer + route.removeprefix("^") if (outer := str(pattern)) else route
        return route

    @cached_property
    def is_translated(self) -> bool:
        return any(
            not isinstance(vars(pattern).get("_route", vars(pattern).get("_regex")), str)
            for pattern in self.patterns
        )

    @cached_property
    def _spellings(self) -> list[list[Spelling]]:
        return self._spell()

    def _spell(self) -> list[list[Spelling]]:
        spellings: list[list[Spelling]] = []
        unnamed = 0
        for pattern in self.patterns:
            spellings.append(options := _spellings_of(pattern, unnamed))
            unnamed += sum(map(_is_numbered, options[-1].groups)) if options else 0
        return spellings

    def _fill(self, spellings: list[list[Spelling]], values: Mapping[str, str]) -> str:
        path, used = "", 0
        for pattern, options in zip(reversed(self.patterns), reversed(spellings), strict=True):
            spelling = options[0] if len(options) == 1 else _fullest(options, values)
            try:
                path = spelling.form % values + path
            except KeyError as missing:
                raise ArgumentError(f"{missing} is required.") from None
            if spelling.groups and not _reads_back(pattern, path, spelling, values):
                given = ", ".join(quoted(values[name]) for name in spelling.groups)
                raise ArgumentError(f"{given} does not fit the path {self.text}.")
            used += len(spelling.groups)
        if used < len(values):
            raise ArgumentError(f"An optional value needs those before it in the path {self.text}.")
        return "/" + path


def _is_numbered(name: str) -> bool:
    return name.startswith("arg") and name[3:].isdigit()


@lru_cache(maxsize=32)
def _spelling_of_route(route: str) -> Spelling:
    # Cached for the prefixes, which every view under them shares.
    return Spelling.of(_ROUTE_PARAMETER.split(route))


def _spellings_of(pattern: Any, unnamed_before: int) -> list[Spelling]:
    """List the ways to write one pattern, from the fewest groups to the most."""
    if isinstance(pattern, RoutePattern | LocalePrefixPattern):
        return [_spelling_of_route(str(pattern))]
    # For thousands of routes, normalize() would be much of the time to the first call.
    if flat := _FLAT_REGEX.fullmatch(str(pattern)):
        return [Spelling.of(_FLAT_GROUP.split(flat[1]))]
    try:
        forms = normalize(str(pattern))
    except (ValueError, NotImplementedError):
        return []
    # That is also what normalize() makes of an alternation, which it cannot reverse.
    if forms == [("", [])] and not pattern.regex.search(""):
        return []

    def rename(piece: str) -> str:
        number = _UNNAMED.fullmatch(piece)
        return f"arg{unnamed_before + int(number[1]) + 1}" if number else piece

    split = (re.split(r"%\((\w+)\)s", form) for form, _ in forms)
    return sorted(
        (Spelling.of([rename(p) if i % 2 else p for i, p in enumerate(s)]) for s in split),
        key=lambda spelling: len(spelling.groups),
    )


def _fullest(options: list[Spelling], values: Mapping[str, str]) -> Spelling:
    complete = (each for each in reversed(options) if all(name in values for name in each.groups))
    return next(complete, options[0])


def _reads_back(pattern: Any, rest: str, spelling: Spelling, values: Mapping[str, str]) -> bool:
    match = pattern.regex.match(rest)
    if match is None:
        return False
    named = match.groupdict()
    # Groups nest, so an unnamed value need only be among those captured.
    return named == values or all(
        named[name] == values[name] if name in named else values[name] in match.groups()
        for name in spelling.groups
    )
