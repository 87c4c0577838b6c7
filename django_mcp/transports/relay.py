"""Questions for a legacy client, which knows no input_required but takes requests on its pipe."""

from itertools import count
from threading import Lock
from typing import NamedTuple

from msgspec.structs import replace

from django_mcp.protocol.codec import JSONObject
from django_mcp.protocol.errors import REFUSED, ProtocolError
from django_mcp.protocol.messages import Message, is_id


class _Question(NamedTuple):
    call: Message
    key: str
    state: str


class Relay:
    """Does for the client what a modern one does itself: asks, then repeats the call.

    No thread waits meanwhile, as a person may take minutes.
    """

    def __init__(self) -> None:
        self._open: dict[int | str, _Question] = {}
        self._numbers = count(1)
        self._lock = Lock()

    def ask(self, call: Message, reply: JSONObject) -> JSONObject | None:
        """Return the request to send in place of a reply, if that one asks for input."""
        result = reply.get("result", {})
        if call.modern or result.get("resultType") != "input_required":
            return None
        # One at a time: the repeated call asks for whatever is still missing.
        key, request = next(iter(result["inputRequests"].items()))
        with self._lock:
            question_id = f"question-{next(self._numbers)}"
            self._open[question_id] = _Question(call, key, result["requestState"])
        params = dict(request.get("params", {}))
        if params.get("mode") == "url":
            params["elicitationId"] = question_id
        else:
            # A form is the default, and 2025-06-18 has no modes.
            params.pop("mode", None)
        return {"jsonrpc": "2.0", "id": question_id, "method": request["method"], "params": params}

    def resume(self, response: JSONObject) -> Message | None:
        """Return the call that a client's response lets go on, or raise the error that ends it."""
        with self._lock:
            question = self._open.pop(response["id"], None) if is_id(response.get("id")) else None
        if question is None:
            return None
        call, key, state = question
        if not response.get("result"):
            problem = "The client did not answer a question, so the call was stopped."
            raise ProtocolError(REFUSED, problem, response.get("error"), request_id=call.id)
        retry = {"requestState": state, "inputResponses": {key: response["result"]}}
        return replace(call, params=call.params | retry)

    def withdraw(self, call_id: int | str | None) -> int | str | None:
        """Forget the question that a call waits on, if any, and return its id."""
        with self._lock:
            for question_id, question in self._open.items():
                if question.call.id == call_id:
                    del self._open[question_id]
                    return question_id
        return None
