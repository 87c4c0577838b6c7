"""A transport's open line to one client, on which listeners outlive their requests."""

from collections.abc import Callable
from threading import RLock

from django_mcp.dispatch.caller import Caller
from django_mcp.protocol.codec import JSONObject
from django_mcp.protocol.errors import ProtocolError
from django_mcp.protocol.messages import notification
from django_mcp.tools.calls.listeners import Listener

#: Outside the range that JSON-RPC reserves, as MCP asks of an application's own codes.
TOO_MANY_LISTENERS = -31001
#: So that no one account can take every place.
MOST_PER_USER = 32

#: The user's key of every open listener in this process.
_owners: dict[Listener, object] = {}
_lock = RLock()


class Channel:
    """``limit`` caps the process's listeners, in place of ``MAX_LISTENERS``.

    ``identify`` looks the caller up afresh, and raises PermissionError if it may listen no more.
    An ``exclusive`` channel carries one request, and ends with its reply.
    """

    def __init__(
        self,
        send: Callable[[JSONObject], None],
        identify: Callable[[], Caller] | None = None,
        *,
        limit: int | None = None,
        exclusive: bool = False,
    ) -> None:
        self.send = send
        self.identify = identify
        self.limit = limit
        #: By the id of the request that opened each. That of a legacy handshake is under None.
        self.listeners: dict[int | str | None, Listener] = {}
        self._exclusive = exclusive
        self._withheld: dict[int | str | None, JSONObject] = {}
        self._closed = False

    def admit(
        self, request_id: int | str | None, listener: Listener, caller: Caller, limit: int
    ) -> None:
        limit = limit if self.limit is None else min(limit, self.limit)
        user = getattr(caller.user, "pk", None)
        with _lock:
            self.cancel(request_id)
            if len(_owners) >= limit:
                raise ProtocolError(TOO_MANY_LISTENERS, "The server has no room for a listener.")
            if user is not None and list(_owners.values()).count(user) >= MOST_PER_USER:
                problem = f"A user may have {MOST_PER_USER} listeners at most. Close one first."
                raise ProtocolError(TOO_MANY_LISTENERS, problem)
            self.listeners[request_id] = listener
            _owners[listener] = user
            if self._closed:
                self.close()

    def withhold(self, reply: JSONObject) -> bool:
        """Keep a reply for later if its request goes on as a listener, and say whether it does."""
        with _lock:
            if listens := "result" in reply and reply["id"] in self.listeners:
                self._withheld[reply["id"]] = reply
        return listens

    def end(self, request_id: int | str | None) -> None:
        """End a listener from this side. A legacy client has no request to end, and keeps its."""
        if request_id is None:
            return
        with _lock:
            reply = self._withheld.get(request_id)
            self.cancel(request_id)
        if reply is not None:
            self.send(reply)
            if not self._exclusive:
                self.send(notification("notifications/cancelled", {"requestId": request_id}))

    def cancel(self, request_id: int | str | None) -> None:
        with _lock:
            self._withheld.pop(request_id, None)
            if listener := self.listeners.pop(request_id, None):
                listener.close()
                del _owners[listener]

    def close(self) -> None:
        with _lock:
            self._closed = True
            for request_id in list(self.listeners):
                self.cancel(request_id)
