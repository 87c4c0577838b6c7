"""What a worker and the web servers tell each other about a task, through the cache."""

from hashlib import sha256
from time import time
from typing import Any, Literal, NamedTuple, Self, get_args

from django.conf import settings
from django.core.cache import DEFAULT_CACHE_ALIAS, caches
from msgspec import Struct

#: Used in place of the default cache, if the project defines it.
OWN_CACHE = "mcp_tasks"

#: "withdrawn" is a cancellation that is known to have come before the start.
#: "outcome" is how a task ended, where its backend will not remember.
Topic = Literal["message", "cancelled", "withdrawn", "outcome"]


class Note(NamedTuple):
    written: float
    value: Any


def cache_alias() -> str:
    return OWN_CACHE if OWN_CACHE in settings.CACHES else DEFAULT_CACHE_ALIAS


class Notes(Struct, frozen=True):
    """Each topic has a key of its own, so that no writer overwrites another's."""

    backend: str
    result_id: str

    @classmethod
    def of(cls, result: Any) -> Self:
        return cls(result.backend, str(result.id))

    def write(self, topic: Topic, value: Any, seconds: float) -> None:
        caches[cache_alias()].set(self._key(topic), (time(), value), seconds)

    def has(self, topic: Topic) -> bool:
        return caches[cache_alias()].get(self._key(topic)) is not None

    def erase(self, topic: Topic) -> None:
        caches[cache_alias()].delete(self._key(topic))

    def read(self) -> dict[Topic, Note]:
        topics = {self._key(topic): topic for topic in get_args(Topic)}
        found = caches[cache_alias()].get_many(topics)
        return {topics[key]: Note(*note) for key, note in found.items()}

    def _key(self, topic: Topic) -> str:
        # Memcached refuses long keys and spaces, and a backend chooses its own ids.
        task = sha256(f"{self.backend}:{self.result_id}".encode()).hexdigest()
        return f"django_mcp.tasks:{task}:{topic}"
