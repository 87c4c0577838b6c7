"""A view's reports of progress, as notifications that a client can take."""

from collections.abc import Callable
from math import inf, isfinite
from time import monotonic

from django_mcp.protocol import revisions
from django_mcp.protocol.codec import JSONObject
from django_mcp.protocol.messages import Message, notification

#: A loop can report far faster than a client can read, and the result would wait behind it all.
FREE_REPORTS, REPORTS_PER_SECOND = 100, 20


class Progress:
    def __init__(self, message: Message, send: Callable[[JSONObject], None]) -> None:
        self._message, self._send = message, send
        self._started = monotonic()
        self._sent = 0
        self._done = -inf

    def report(self, done: float, total: float | None, text: str | None) -> None:
        # The protocol wants each report to be further on than the last. JSON has no infinity.
        if not (isfinite(done) and done > self._done):
            return
        allowed = FREE_REPORTS + REPORTS_PER_SECOND * (monotonic() - self._started)
        if self._sent >= allowed and done != total:
            return
        self._sent, self._done = self._sent + 1, done
        params: JSONObject = {"progressToken": self._message.progress_token}
        params["progress"] = _number(done)
        if total is not None and isfinite(total):
            params["total"] = _number(total)
        if text is not None:
            # A file's name can hold a lone surrogate, which would break the stream.
            params["message"] = str(text).encode(errors="replace").decode()
        params = revisions.fit(params, self._message.revision)
        self._send(notification("notifications/progress", params))


def _number(value: float) -> float:
    # A Decimal would be written as a string, which clients reject.
    return value if type(value) is int else float(value)
