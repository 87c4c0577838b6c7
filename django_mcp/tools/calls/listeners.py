"""One subscription to changes: what it asked for, and what it may be told."""

import logging
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Lock, Timer
from time import monotonic
from urllib.parse import unquote

from django.db import connections

from django_mcp.bus import Bus, Change
from django_mcp.dispatch.caller import Caller
from django_mcp.protocol.codec import JSONObject
from django_mcp.protocol.messages import notification

logger = logging.getLogger("django_mcp")

CHECKERS = 4
#: How many listeners in a row share a database connection, which costs more than most checks.
BATCH = 50
#: How long to wait after a failure, or a throttle that does not say for how long.
RETRY_SECONDS = 30

#: Reads a resource as the listener, for its status and, if it cannot be told yet, how long to wait.
Probe = Callable[[Caller], tuple[int, float | None]]

_checkers = ThreadPoolExecutor(CHECKERS, thread_name_prefix="mcp-listeners")
_queue: deque[Callable[[], None]] = deque()


class Listener:
    """Holds no thread. Changes that come faster than they can be passed on are told once.

    ``identify`` gives the caller as of now, or raises PermissionError. ``end`` is then called.
    """

    def __init__(
        self,
        bus: Bus,
        send: Callable[[JSONObject], None],
        lists: set[str],
        stamp: JSONObject,
        *,
        identify: Callable[[], Caller],
        end: Callable[[], None],
    ) -> None:
        self._bus, self._send, self._lists = bus, send, lists
        self._identify, self._end = identify, end
        #: What the params of every notification hold.
        self._stamp = stamp
        self._probes: dict[str, Probe] = {}
        #: The subscribed URIs, under each name by which they may be announced.
        self._aliases: dict[str, set[str]] = {}
        self._missing: set[str] = set()
        #: What has changed, and the time before which it is not to be looked at.
        self._pending: dict[Change, float] = {}
        self._lock = Lock()
        self._busy = True
        self._closed = False

    @property
    def uris(self) -> list[str]:
        return list(self._probes)

    def watch(self, uri: str, probe: Probe) -> None:
        with self._lock:
            self._probes[uri] = probe
            for alias in _aliases_of(uri):
                self._aliases.setdefault(alias, set()).add(uri)

    def unwatch(self, uri: str) -> None:
        with self._lock:
            if self._probes.pop(uri, None) is None:
                return
            self._missing.discard(uri)
            for alias in _aliases_of(uri):
                self._aliases[alias].discard(uri)
                if not self._aliases[alias]:
                    del self._aliases[alias]

    def start(self, greeting: JSONObject | None = None) -> None:
        """Send ``greeting`` before all else, and miss nothing that happens after it."""
        self._bus.subscribe(self._hear)
        if self._closed:
            self.close()
            return
        if greeting is not None:
            self._send(greeting)
        self._busy = False
        self.wake()

    def close(self) -> None:
        self._closed = True
        self._bus.unsubscribe(self._hear)

    def wake(self) -> None:
        """Have whatever is due passed on."""
        with self._lock:
            if self._busy or self._closed or not self._pending:
                return
            if min(self._pending.values()) > monotonic():
                _reminders.add(self)
                return
            self._busy = True
        _queue.append(self._pass_on)
        _checkers.submit(_work_off_queue)

    def _hear(self, change: Change) -> None:
        with self._lock:
            for relevant in self._relevant(change):
                self._pending.setdefault(relevant, 0)
        self.wake()

    def _relevant(self, change: Change) -> list[Change]:
        if change.subject == "anything":
            lists = [Change(subject) for subject in sorted(self._lists)]  # type: ignore[arg-type]
            return lists + [Change("resource", uri) for uri in self._probes]
        if change.subject == "resource":
            return [Change("resource", uri) for uri in self._aliases.get(unquote(change.uri), ())]
        return [change] if change.subject in self._lists else []

    def _pass_on(self) -> None:
        now = monotonic()
        with self._lock:
            due = [change for change, time in self._pending.items() if time <= now]
            for change in due:
                del self._pending[change]
        try:
            caller = self._identify()
            while due and not self._closed:
                change = due[0]
                if change.subject != "resource":
                    self._tell(f"notifications/{change.subject}/list_changed")
                elif self._may_know_of(change, caller):
                    self._tell("notifications/resources/updated", uri=change.uri)
                del due[0]
        except PermissionError:
            # Left open, the stream would be deaf, and its client would never sign in again.
            self._end()
        except Exception:
            logger.exception("Failed to tell a listener of a change.")
            self._put_off(due, RETRY_SECONDS)
        finally:
            self._busy = False
            self.wake()

    def _may_know_of(self, change: Change, caller: Caller) -> bool:
        """Ask the view each time: a token or a right can be taken away while the stream is open."""
        probe = self._probes.get(change.uri)
        if probe is None:
            return False
        status, wait = probe(caller)
        if status == 401:
            raise PermissionError
        if wait is not None:
            self._put_off([change], wait)
            return False
        # That it has gone is news, once. A row hidden from the caller looks just the same.
        if status in (404, 410) and change.uri not in self._missing:
            self._missing.add(change.uri)
            return True
        if status < 300:
            self._missing.discard(change.uri)
        return status < 300

    def _put_off(self, changes: list[Change], seconds: float) -> None:
        with self._lock:
            self._pending.update(dict.fromkeys(changes, monotonic() + seconds))

    def _tell(self, method: str, **params: str) -> None:
        if not self._closed:
            self._send(notification(method, {**params, **self._stamp}))


def _work_off_queue() -> None:
    with suppress(IndexError):
        for _ in range(BATCH):
            _queue.popleft()()
    connections.close_all()


def _aliases_of(uri: str) -> set[str]:
    # A query selects a form of the resource, which changes when the resource does.
    return {unquote(uri), unquote(uri.partition("?")[0])}


class _Reminders:
    """Wakes the listeners that have put something off, each second, with one timer for all."""

    def __init__(self) -> None:
        self._waiting: set[Listener] = set()
        self._lock = Lock()

    def add(self, listener: Listener) -> None:
        with self._lock:
            if not self._waiting:
                timer = Timer(1, self._ring)
                timer.daemon = True
                timer.start()
            self._waiting.add(listener)

    def _ring(self) -> None:
        with self._lock:
            waiting, self._waiting = self._waiting, set()
        for listener in waiting:
            listener.wake()


_reminders = _Reminders()
