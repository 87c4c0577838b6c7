"""Tell listening clients that something has changed. With no ``BUS``, these do nothing.

Each waits for the open transaction on the database ``using`` to commit, and is dropped with it.
"""

import logging
from functools import cache, partial
from typing import Any

from django.core.signals import setting_changed
from django.db import transaction
from django.dispatch import receiver

from django_mcp.bus import Bus, Change, open_bus, open_buses
from django_mcp.conf import load_options

__all__ = ["prompts_changed", "resource_updated", "resources_changed", "tools_changed"]

logger = logging.getLogger("django_mcp")


def resource_updated(uri: str, *, using: str | None = None) -> None:
    """Tell those who subscribed to a resource, such as ``"book://7"``, to read it again."""
    if not isinstance(uri, str) or ":" not in uri:
        raise ValueError(f"{uri!r} is not the URI of a resource, such as 'book://7'.")
    _announce(Change("resource", str(uri)), using)


def resources_changed(*, using: str | None = None) -> None:
    _announce(Change("resources"), using)


def tools_changed(*, using: str | None = None) -> None:
    _announce(Change("tools"), using)


def prompts_changed(*, using: str | None = None) -> None:
    _announce(Change("prompts"), using)


def _announce(change: Change, using: str | None) -> None:
    _project_bus()
    # That one, and any that a Server was given for itself.
    buses = open_buses()
    if not buses:
        return
    if transaction.get_connection(using).in_atomic_block:
        transaction.on_commit(partial(_publish, buses, change), using)
    else:
        # on_commit would run it at once too, but would first connect to the database.
        _publish(buses, change)


def _publish(buses: list[Bus], change: Change) -> None:
    for bus in buses:
        try:
            bus.publish(change)
        except Exception as error:
            # The change is made, and its author must not be told that it failed.
            logger.warning("Listeners were not told of %r: %r", change, error)


@cache
def _project_bus() -> Bus | None:
    address = load_options({}).bus
    return None if address is None else open_bus(address)


@receiver(setting_changed)
def _forget_bus(**kwargs: Any) -> None:
    _project_bus.cache_clear()
