"""What a bus is, the one for a single process, and finding the one that ``BUS`` names."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from threading import RLock
from typing import Literal
from weakref import WeakValueDictionary

import msgspec
from django.utils.module_loading import import_string

_REDIS_SCHEMES = ("redis://", "rediss://", "unix://")


class Change(msgspec.Struct, frozen=True, omit_defaults=True):
    """One of the three lists, one resource or, after a gap in the news, "anything"."""

    subject: Literal["tools", "prompts", "resources", "resource", "anything"]
    uri: str = ""


Receiver = Callable[[Change], None]


class Bus(ABC):
    """A subclass carries each published change to ``deliver``, in every process."""

    def __init__(self) -> None:
        self._receivers: set[Receiver] = set()

    @abstractmethod
    def publish(self, change: Change) -> None: ...

    def subscribe(self, receiver: Receiver) -> None:
        """Pass every change from now on to a function that neither blocks nor raises."""
        self._receivers.add(receiver)

    def unsubscribe(self, receiver: Receiver) -> None:
        self._receivers.discard(receiver)

    def deliver(self, change: Change) -> None:
        for receiver in self._receivers.copy():
            receiver(change)


class MemoryBus(Bus):
    def publish(self, change: Change) -> None:
        self.deliver(change)


# Weak, so that a bus lasts as long as some server or setting names it.
_buses: WeakValueDictionary[str, Bus] = WeakValueDictionary()
_lock = RLock()


def open_bus(address: str) -> Bus:
    """Return this process's bus for a value of ``BUS``. Nothing connects until it is used."""
    with _lock:
        bus = _buses.get(address)
        if bus is None:
            bus = _buses[address] = _make_bus(address)
        return bus


def open_buses() -> list[Bus]:
    with _lock:
        return list(_buses.values())


def _make_bus(address: str) -> Bus:
    if address == "memory":
        return MemoryBus()
    if address.startswith(_REDIS_SCHEMES):
        bus: Bus = import_string("django_mcp.bus.redis.RedisBus")(address)
        return bus
    if not all(part.isidentifier() for part in address.split(".")) or "." not in address:
        # The value is left out, as a URL may hold a password.
        raise ValueError("it is 'memory', a redis:// URL or the dotted path of a Bus subclass")
    kind = import_string(address)
    if not (isinstance(kind, type) and issubclass(kind, Bus)):
        raise TypeError(f"{address} is not a subclass of django_mcp.bus.Bus")
    return kind()
