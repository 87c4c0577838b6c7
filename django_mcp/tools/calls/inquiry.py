"""Asking the client for input, with no session: earlier answers travel in signed state."""

import secrets
from collections.abc import Callable, Mapping
from hashlib import sha256
from typing import Any

import msgspec
from django.core import signing
from django.core.cache import BaseCache, caches
from django.core.cache.backends.dummy import DummyCache
from django.core.cache.backends.locmem import LocMemCache

from django_mcp.dispatch.request import Interrupted, Refused
from django_mcp.protocol import params
from django_mcp.protocol.codec import JSONObject
from django_mcp.protocol.errors import INVALID_PARAMS, MISSING_CAPABILITY, ProtocolError
from django_mcp.protocol.messages import Message
from django_mcp.schema.forms import form_schema

STATE_SECONDS = 600

_CAPABILITIES = {
    "elicitation/create": "elicitation",
    "sampling/createMessage": "sampling",
    "roots/list": "roots",
}
_ANSWER_KEYS = {"elicitation": "action", "sampling": "content", "roots": "roots"}


class InputRequired(Interrupted):
    """The call goes on only when the client repeats it with answers."""

    status = 202

    def __init__(self, requests: JSONObject, state: str) -> None:
        self.result = {
            "resultType": "input_required",
            "inputRequests": requests,
            "requestState": state,
        }


class Unanswered(Interrupted):
    """The person said no, or there is no way to ask them."""

    status = 403

    def __init__(self, reason: str) -> None:
        self.reason = reason

    @classmethod
    def declined(cls) -> "Unanswered":
        return cls("The person did not agree, so the call was stopped. Do not repeat it.")


class Inquiry:
    def __init__(self, message: Message, subject: list[Any]) -> None:
        self._message = message
        # As the salt, this binds the state to the caller, the tool and its arguments.
        self._salt = f"django_mcp.inquiry.{_digest(subject)}"
        #: The digest of each question that has been answered, and the answer.
        self._answers: dict[str, tuple[str, Any]] = {}
        self._forms = 0
        self._redeem_state()

    def _redeem_state(self) -> None:
        """Take in the answers of a retry. Its state is good this once."""
        retry = self._read_retry()
        if retry.request_state is None:
            return
        try:
            state = signing.loads(retry.request_state, salt=self._salt, max_age=STATE_SECONDS)
        except signing.SignatureExpired:
            raise _rejected("has expired") from None
        except signing.BadSignature:
            raise _rejected("was not issued for this caller and these arguments") from None
        if not _ledger().add(f"django_mcp.inquiry.{state['nonce']}", 1, STATE_SECONDS + 60):
            raise _rejected("has been used already")
        given = retry.input_responses or {}
        self._answers = {key: tuple(entry) for key, entry in state["answers"].items()}
        for key, question in state["asked"].items():
            if key in given:
                self._answers[key] = (question, given[key])

    def ask(
        self, requests: Mapping[str, Mapping[str, Any]], *, require_state: bool = True
    ) -> dict[str, Any]:
        questions = {key: _digest(request) for key, request in requests.items()}
        if not require_state:
            for key, answer in (self._read_retry().input_responses or {}).items():
                if key in questions:
                    self._answers[key] = (questions[key], answer)
        unanswered = {
            key: dict(request)
            for key, request in requests.items()
            if not self._is_answered(key, questions[key], request)
        }
        if unanswered:
            raise self._put(unanswered, questions)
        return {key: self._answers[key][1] for key in requests}

    def elicit(self, message: str, serializer: Any, key: str | None = None) -> Any:
        self._forms += 1
        key = key or f"form_{self._forms}"
        request = _form_request(message, serializer)
        answer = self.ask({key: request})[key]
        if answer["action"] != "accept":
            raise Unanswered.declined()
        form = serializer(data=answer.get("content") or {})
        if form.is_valid():
            return form.validated_data
        problems = (f"{name}: {' '.join(map(str, errors))}" for name, errors in form.errors.items())
        again = _form_request("\n".join([message, "", *problems]), serializer)
        raise self._put({key: again}, {key: _digest(request)})

    def _is_answered(self, key: str, question: str, request: Mapping[str, Any]) -> bool:
        # An answer to a question that has since changed, such as a new price, is no answer.
        asked, answer = self._answers.get(key, ("", None))
        expected = _ANSWER_KEYS[_capability(request)]
        return asked == question and isinstance(answer, dict) and expected in answer

    def _put(self, requests: JSONObject, questions: Mapping[str, str]) -> Interrupted:
        missing = _missing_capabilities(requests, self._message.capabilities)
        # A legacy client has capabilities only where a transport keeps them, and relays questions.
        if missing and not self._message.modern:
            return Unanswered(
                "This call needs an answer from the person, and this client cannot be asked. "
                "The call was stopped."
            )
        if missing:
            problem = f"This call needs a client that supports {', '.join(missing)}."
            data = {"requiredCapabilities": missing}
            return Refused(ProtocolError(MISSING_CAPABILITY, problem, data))
        state = {
            "nonce": secrets.token_urlsafe(16),
            "asked": {key: questions[key] for key in requests},
            "answers": {key: entry for key, entry in self._answers.items() if key not in requests},
        }
        return InputRequired(requests, signing.dumps(state, salt=self._salt, compress=True))

    def _read_retry(self) -> params.Retry:
        try:
            return self._message.read(params.Retry)
        except ProtocolError as error:
            raise Refused(error) from None


def _ledger() -> BaseCache:
    """Return the cache that records which states have been used."""
    cache = caches["default"]
    # That one would take every state for a new one.
    return LocMemCache(__name__, {}) if isinstance(cache, DummyCache) else cache


def retry_params(result: JSONObject, elicit: Callable[[JSONObject], JSONObject]) -> JSONObject:
    """Return what a client adds to its request once it has answered an input_required result."""
    answers = {key: elicit(asked["params"]) for key, asked in result["inputRequests"].items()}
    return {"requestState": result["requestState"], "inputResponses": answers}


def _form_request(message: str, serializer: Any) -> JSONObject:
    form = {"mode": "form", "message": message, "requestedSchema": form_schema(serializer())}
    return {"method": "elicitation/create", "params": form}


def _capability(request: Mapping[str, Any]) -> str:
    if request.get("method") not in _CAPABILITIES:
        raise ValueError(f"An input request's method is one of {', '.join(_CAPABILITIES)}.")
    return _CAPABILITIES[request["method"]]


def _missing_capabilities(requests: JSONObject, declared: JSONObject) -> JSONObject:
    missing: JSONObject = {}
    for request in requests.values():
        name = _capability(request)
        offered = declared.get(name)
        # An empty elicitation capability means forms alone.
        mode = request.get("params", {}).get("mode", "form") if name == "elicitation" else None
        if not isinstance(offered, dict):
            missing[name] = {"url": {}} if mode == "url" else {}
        elif mode is not None and mode not in (offered or ["form"]):
            missing[name] = {mode: {}}
    return missing


def _digest(value: Any) -> str:
    return sha256(msgspec.json.encode(value, order="sorted", enc_hook=str)).hexdigest()[:32]


def _rejected(problem: str) -> Refused:
    text = f"The requestState {problem}. Make the call again without it."
    return Refused(ProtocolError(INVALID_PARAMS, text))
