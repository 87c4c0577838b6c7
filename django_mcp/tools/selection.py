"""Narrowing rows to the names in ``_fields``."""

from collections.abc import Iterable
from typing import Any

from msgspec import Raw, ValidationError
from msgspec.json import Decoder

from django_mcp.exceptions import ArgumentError, quoted, suggestion
from django_mcp.protocol import codec
from django_mcp.tools.fragments import Fragment, is_array, is_object, items_of, members_of

_MOST_BYTES_LISTED = 4000

_objects_of = Decoder(list[dict[str, Raw]]).decode


class Selection:
    """The paths wanted at one depth. It learns the real names as rows pass through it."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._paths = dict.fromkeys(paths)
        self._seen: dict[str, None] = {}
        self._below: dict[str, Selection] = {}
        self._wanted: set[str] = set()
        #: Nulls and empty lists say nothing of which names exist.
        self._met_value = False

    def narrow(self, value: Fragment) -> Raw:
        try:
            return Raw(codec.encode(self._narrow(Raw(value))))
        except RecursionError:
            raise ArgumentError("The answer is nested too deeply for '_fields'.") from None

    def absent(self) -> list[str]:
        """Return the paths that nothing narrowed so far had."""
        return [path for path in self._paths if not self._has(path)]

    def complaint(self, path: str, cap: int | None) -> ArgumentError:
        prefix, names = self._names_beside(path)
        problem = f"No row has the field {quoted(path)}."
        if not names:
            holder = quoted(prefix[:-1]) if prefix else "The answer"
            return ArgumentError(f"{problem} {holder} has no fields.")
        names = [prefix + name for name in names]
        room = min((cap or _MOST_BYTES_LISTED) // 2, _MOST_BYTES_LISTED)
        listed: list[str] = []
        for name in names:
            if (room := room - len(name.encode()) - 2) < 0:
                listed.append(f"and {len(names) - len(listed)} more")
                break
            listed.append(name)
        advice = f"{suggestion(path, names)} The fields are {', '.join(listed)}.".lstrip()
        return ArgumentError(f"{problem} {advice}")

    def _narrow(self, value: Raw) -> Any:
        if is_object(value):
            return self._pick(members_of(value))
        if not is_array(value):
            self._met_value |= bytes(value) != b"null"
            return value
        try:
            return [self._pick(row) for row in _objects_of(value)]
        except ValidationError:
            return [self._narrow(item) for item in items_of(value)]

    def _pick(self, row: dict[str, Raw]) -> dict[str, Any]:
        self._met_value = True
        if not row.keys() <= self._seen.keys():
            self._learn(row)
        picked = {key: value for key, value in row.items() if key in self._wanted}
        for key, deeper in self._below.items():
            if key in row:
                narrowed = deeper._narrow(row[key])
                if key not in self._paths:
                    picked[key] = narrowed
        return picked

    def _learn(self, keys: Iterable[str]) -> None:
        # Paths are matched against real keys and never split, as a key may hold a dot.
        for key in keys:
            if key not in self._seen:
                self._seen[key] = None
                prefix = key + "."
                rests = [path[len(prefix) :] for path in self._paths if path.startswith(prefix)]
                if rests:
                    self._below[key] = Selection(rests)
                if rests or key in self._paths:
                    self._wanted.add(key)

    def _onward(self, path: str) -> list[tuple[str, "Selection", str]]:
        return [
            (key, deeper, path[len(key) + 1 :])
            for key, deeper in self._below.items()
            if path.startswith(key + ".")
        ]

    def _has(self, path: str) -> bool:
        if path in self._seen or not self._met_value:
            return True
        return any(deeper._has(rest) for _, deeper, rest in self._onward(path))

    def _names_beside(self, path: str) -> tuple[str, list[str]]:
        """Return how far a path leads, and the names that are there."""
        for key, deeper, rest in self._onward(path):
            prefix, names = deeper._names_beside(rest)
            return f"{key}.{prefix}", names
        return "", list(self._seen)
