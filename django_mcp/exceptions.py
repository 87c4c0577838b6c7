"""Exceptions shared by every layer, and the wording of a near miss."""

from collections.abc import Iterable
from difflib import get_close_matches

from django.core.exceptions import ImproperlyConfigured

LONGEST_QUOTE = 80


class ConfigurationError(ImproperlyConfigured):
    """A mistake in the settings or the decorators, which a system check can report."""

    def __init__(self, message: str, *, hint: str = "", check_id: str) -> None:
        super().__init__(f"{message} {hint}".strip())
        self.message = message
        self.hint = hint
        self.check_id = check_id


class ArgumentError(Exception):
    """Arguments that cannot become a request. The message is for the model that sent them."""


def quoted(text: str) -> str:
    """Quote a client's text for an error message, at a length that cannot flood it."""
    return repr(text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + "…")


def suggestion(name: str, real_names: Iterable[str]) -> str:
    """Return "Did you mean ...?" with the nearest real name, or nothing if none is near."""
    matches = get_close_matches(name[:LONGEST_QUOTE], list(real_names), n=1)
    return f"Did you mean {matches[0]!r}?" if matches else ""
