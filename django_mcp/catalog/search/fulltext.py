"""SQLite's FTS5, in memory: stemming and BM25 for a fixed set of documents."""

import os
import sqlite3
import weakref
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from threading import Lock

Connections = dict[int, tuple[Lock, sqlite3.Connection]]

# A word that no query has. Were most rows of a field empty, BM25 would take the rest for very long.
_BLANK = "\ue000"


class FullText:
    """Takes each field's texts, in the order of the documents. Any thread may search.

    A field is a table of its own: FTS5 weighs a match by the length of its whole row, and a long
    description must not make a name count for less.
    """

    def __init__(self, fields: Mapping[str, Sequence[str]]) -> None:
        self._fields = fields
        #: The documents that share a text, by the first of them. Only that one is indexed.
        self._twins = {field: _twins(texts) for field, texts in fields.items()}
        # By process: a forked child must neither use nor close what it inherits.
        self._connections: Connections = {}
        weakref.finalize(self, _close, self._connections)

    def scores(self, field: str, words: Iterable[str]) -> dict[int, float]:
        """Return the number and BM25 score of each document whose field has any of the words."""
        # In quotes, no word can be FTS5's own syntax.
        phrases = ('"' + word.replace('"', '""') + '"' for word in words)
        sql = f"SELECT rowid, -bm25({field}) FROM {field} WHERE {field} MATCH ?"
        lock, connection = self._connections.get(os.getpid()) or self._connect()
        with lock:
            rows = connection.execute(sql, [" OR ".join(phrases)]).fetchall()
        twins = self._twins[field]
        return {number: score for row, score in rows for number in twins[row]}

    def _connect(self) -> tuple[Lock, sqlite3.Connection]:
        connection = sqlite3.connect(":memory:", check_same_thread=False)
        with connection:
            for field, texts in self._fields.items():
                connection.execute(
                    f"CREATE VIRTUAL TABLE {field} "
                    "USING fts5(text, content='', tokenize='porter unicode61')"
                )
                twins = self._twins[field]
                rows = ((n, text if n in twins else _BLANK) for n, text in enumerate(texts))
                connection.executemany(f"INSERT INTO {field}(rowid, text) VALUES (?, ?)", rows)
        entry = self._connections.setdefault(os.getpid(), (Lock(), connection))
        if entry[1] is not connection:
            connection.close()
        return entry


def _twins(texts: Sequence[str]) -> dict[int, list[int]]:
    numbers: dict[str, list[int]] = defaultdict(list)
    for number, text in enumerate(texts):
        numbers[text].append(number)
    return {alike[0]: alike for text, alike in numbers.items() if text}


def _close(connections: Connections) -> None:
    if entry := connections.pop(os.getpid(), None):
        entry[1].close()
