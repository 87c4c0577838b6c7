"""A bus over Redis pub/sub. A process with listeners has one connection and one thread for all."""

import logging
from contextlib import suppress
from threading import Event, Lock, Thread
from time import monotonic, sleep

import msgspec

from django_mcp.bus.base import Bus, Change, Receiver

try:
    from redis import Redis
    from redis import TimeoutError as RedisTimeout
    from redis.backoff import NoBackoff
    from redis.retry import Retry
except ImportError as error:
    raise ImportError("a Redis bus needs: pip install 'django-mcp-routes[redis]'") from error

logger = logging.getLogger("django_mcp")

#: Publishing is part of a request, which a sick Redis must not hold up for long.
TIMEOUT_SECONDS = 1.0
#: Nor once for each row that the request saves: after a timeout, nothing is tried for this long.
REST_SECONDS = 5.0
RECONNECT_SECONDS = 0.5
#: A subscription that is quiet for this long is pinged, and after thrice as long is given up.
QUIET_SECONDS = 5.0


class RedisBus(Bus):
    def __init__(self, url: str) -> None:
        super().__init__()
        self._redis = Redis.from_url(
            url,
            socket_timeout=TIMEOUT_SECONDS,
            socket_connect_timeout=TIMEOUT_SECONDS,
            retry=Retry(NoBackoff(), 1),
        )
        # Pub/sub ignores the database number, which is how projects share one Redis.
        self._channel = f"django_mcp:{self._redis.get_connection_kwargs().get('db', 0)}"
        self._lock = Lock()
        self._reader: Thread | None = None
        self._connected = Event()
        self._resting_until = 0.0
        self._missed = False

    def publish(self, change: Change) -> None:
        # Listeners that stayed connected have no other way to learn of what was not sent.
        missed, self._missed = self._missed, False
        try:
            if monotonic() < self._resting_until:
                raise ConnectionError("Redis timed out a moment ago.")
            news = Change("anything") if missed else change
            self._redis.publish(self._channel, msgspec.json.encode(news))
        except Exception as error:
            self._missed = True
            if isinstance(error, RedisTimeout):
                self._resting_until = monotonic() + REST_SECONDS
            raise

    def subscribe(self, receiver: Receiver) -> None:
        with self._lock:
            # Started on first need, since a thread would not survive a server's fork.
            if self._reader is None:
                self._reader = Thread(target=self._read, name="mcp-bus", daemon=True)
                self._reader.start()
        self._connected.wait(2 * TIMEOUT_SECONDS)
        super().subscribe(receiver)

    def _read(self) -> None:
        lost = False
        while True:
            try:
                self._follow()
            except Exception as error:
                # Of any kind: were this thread to end, every listener would be deaf for good.
                if self._connected.is_set() or not lost:
                    logger.warning("The bus cannot reach Redis, and will keep trying: %r", error)
                lost = True
                self._connected.clear()
                sleep(RECONNECT_SECONDS)

    def _follow(self) -> None:
        with self._redis.pubsub() as subscription:
            subscription.subscribe(self._channel)
            heard = monotonic()
            while True:
                message = subscription.get_message(timeout=QUIET_SECONDS)
                if message is not None:
                    heard = monotonic()
                elif monotonic() - heard < 3 * QUIET_SECONDS:
                    subscription.ping()
                else:
                    # As after a failover. redis-py's own health check never waits for its answer.
                    raise RedisTimeout("It has stopped answering.")
                match message:
                    case {"type": "subscribe"}:
                        self._resume()
                    case {"type": "message", "data": data}:
                        with suppress(msgspec.DecodeError):
                            self.deliver(msgspec.json.decode(data, type=Change))

    def _resume(self) -> None:
        # Redis keeps nothing for those who were away, so any change may have been missed.
        self.deliver(Change("anything"))
        self._connected.set()
