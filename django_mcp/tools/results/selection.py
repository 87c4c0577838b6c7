"""Narrowing rows to the names in ``_fields``."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import accumulate, chain
from types import GenericAlias
from typing import Any

from msgspec import Raw, ValidationError
from msgspec.json import Decoder

from django_mcp.exceptions import ArgumentError, quoted, suggestion
from django_mcp.protocol import codec
from django_mcp.tools.fragments import (
    Fragment,
    is_array,
    is_object,
    items_of,
    members_of,
    record,
)

_MOST_BYTES_LISTED = 4000
# Past this, looking each key up costs more than skipping it saves.
_MOST_KEYS_SKIMMED = 50

RowReader = Callable[[Raw], list[dict[str, Raw]]]

_read_rows: RowReader = Decoder(list[dict[str, Raw]]).decode


def narrow(value: Fragment, paths: tuple[str, ...]) -> tuple[Raw, list[str]]:
    """Return the value with only these paths in its rows, and the paths that no row has."""
    few = sum(path.count(".") + 1 for path in paths) <= _MOST_KEYS_SKIMMED
    # msgspec can miss a key of a record that is not ASCII.
    can_skim = few and all(map(str.isascii, paths))
    selection = _Selection(paths, _skimmer(paths) if can_skim else _read_rows)
    narrowed = codec.encode(selection.narrow(Raw(value)))
    return Raw(narrowed), [path for path in paths if not selection.has(path)]


def unknown_field(value: Fragment, path: str, cap: int | None) -> ArgumentError:
    selection = _Selection([path])
    selection.narrow(Raw(value))
    prefix, names = selection.names_beside(path)
    problem = f"No row has the field {quoted(path)}."
    if not names:
        holder = quoted(prefix[:-1]) if prefix else "The answer"
        return ArgumentError(f"{problem} {holder} has no fields.")
    names = [prefix + name for name in names]
    room = min((cap or _MOST_BYTES_LISTED) // 2, _MOST_BYTES_LISTED)
    sizes = accumulate(len(name.encode()) + len(", ") for name in names)
    listed = [name for name, size in zip(names, sizes, strict=True) if size <= room]
    if len(listed) < len(names):
        listed.append(f"and {len(names) - len(listed)} more")
    advice = f"{suggestion(path, names)} The fields are {', '.join(listed)}.".lstrip()
    return ArgumentError(f"{problem} {advice}")


@lru_cache(maxsize=128)
def _skimmer(paths: tuple[str, ...]) -> RowReader:
    """Make a reader that skips every member that no path can begin with."""
    keys = (key for path in paths for key in accumulate(path.split("."), "{}.{}".format))
    return Decoder(GenericAlias(list, record(dict.fromkeys(keys, Raw)))).decode


class _Selection:
    """The paths wanted at one depth. It learns the real names as rows pass through it."""

    def __init__(self, paths: Iterable[str], read_rows: RowReader = _read_rows) -> None:
        self._read_rows = read_rows
        self._paths = dict.fromkeys(paths)
        self._seen: dict[str, None] = {}
        self._below: dict[str, _Selection] = {}
        self._wanted: set[str] = set()
        #: Nulls and empty lists say nothing of which names exist.
        self._met_value = False

    def narrow(self, value: Raw, depth: int = 0) -> Any:
        # Each level reads again all that is below it.
        if depth > codec.MAX_DEPTH:
            raise ArgumentError("The answer is nested too deeply for '_fields'.")
        if is_object(value):
            self._met_value = True
            self._learn(row := members_of(value))
            return self._pick(row, depth)
        if not is_array(value):
            self._met_value |= bytes(value) != b"null"
            return value
        try:
            rows = self._read_rows(value)
        except ValidationError:
            return [self.narrow(item, depth + 1) for item in items_of(value)]
        self._met_value |= bool(rows)
        self._learn(chain.from_iterable(rows))
        if not self._below and self._seen.keys() <= self._wanted:
            return rows
        return [self._pick(row, depth) for row in rows]

    def _pick(self, row: dict[str, Raw], depth: int) -> dict[str, Any]:
        picked = {key: value for key, value in row.items() if key in self._wanted}
        for key, deeper in self._below.items():
            if key in row:
                narrowed = deeper.narrow(row[key], depth + 1)
                if key not in self._paths:
                    picked[key] = narrowed
        return picked

    def _learn(self, keys: Iterable[str]) -> None:
        # Paths are matched against real keys and never split, as a key may hold a dot.
        for key in dict.fromkeys(keys):
            if key not in self._seen:
                self._seen[key] = None
                prefix = key + "."
                rests = [path[len(prefix) :] for path in self._paths if path.startswith(prefix)]
                if rests:
                    self._below[key] = _Selection(rests)
                if rests or key in self._paths:
                    self._wanted.add(key)

    def _onward(self, path: str) -> list[tuple[str, "_Selection", str]]:
        return [
            (key, deeper, path[len(key) + 1 :])
            for key, deeper in self._below.items()
            if path.startswith(key + ".")
        ]

    def has(self, path: str) -> bool:
        if path in self._seen or not self._met_value:
            return True
        return any(deeper.has(rest) for _, deeper, rest in self._onward(path))

    def names_beside(self, path: str) -> tuple[str, list[str]]:
        """Return how far a path leads, and the names that are there."""
        for key, deeper, rest in self._onward(path):
            prefix, names = deeper.names_beside(rest)
            return f"{key}.{prefix}", names
        return "", list(self._seen)
