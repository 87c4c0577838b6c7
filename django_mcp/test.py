"""A client for a project's own tests, which goes through the real endpoint."""

import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from itertools import count
from typing import Any, TypedDict, Unpack

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import connections, models
from django.http.request import validate_host
from django.urls import Resolver404, resolve
from rest_framework.test import APIClient
from rest_framework.utils.encoders import JSONEncoder

from django_mcp.dispatch.caller import Caller
from django_mcp.protocol import messages, revisions
from django_mcp.protocol.codec import JSONObject
from django_mcp.server import MOST_ROUNDS, default_server
from django_mcp.tools.calls.answers import Answers
from django_mcp.tools.calls.inquiry import retry_params
from django_mcp.tools.results.received import ToolResult
from django_mcp.tools.tool import Tool
from django_mcp.transports.http.headers import headers_for
from django_mcp.transports.http.mounts import find_mounts, server_of

__all__ = ["MCPClient", "MCPError", "ToolResult"]

Progress = Callable[[JSONObject], object]


class _Person(TypedDict, total=False):
    confirm: bool
    answers: Iterable[JSONObject]


class MCPError(Exception):
    """There is no result: the endpoint refused the caller, or answered with a JSON-RPC error."""

    def __init__(self, response: Any, error: JSONObject) -> None:
        self.response = response
        inner = _inner_response(response)
        #: The view's HTTP status if one answered, else the endpoint's.
        self.status: int = inner.status if inner else response.status_code
        self.code: int | None = error.get("code")
        self.message: str = error["message"]
        self.data: Any = error.get("data")
        super().__init__(f"{self.message} (status {self.status}, code {self.code})")


class MCPClient:
    """Calls as ``user``, taken on trust, or with the credentials in ``headers``, or as nobody.

    ``url`` is the endpoint's path, where that is not the default server's or the only one.
    """

    def __init__(
        self,
        user: Any = None,
        *,
        headers: Mapping[str, str] | None = None,
        url: str | None = None,
        raise_request_exception: bool = False,
    ) -> None:
        self.user, self.headers, self.url = user, dict(headers or {}), url
        #: The DRF test client underneath, for sessions and cookies.
        self.http = APIClient(raise_request_exception=raise_request_exception)
        self._ids = count(1)

    def list_tools(self) -> list[JSONObject]:
        """Return the definitions that this caller is shown."""
        tools: list[JSONObject] = self.request("tools/list")["tools"]
        return tools

    def call_tool(
        self,
        name: str,
        arguments: JSONObject | None = None,
        *,
        confirm: bool = False,
        answers: Iterable[JSONObject] = (),
        progress: Progress | None = None,
    ) -> ToolResult:
        """Call a tool. The person agrees if ``confirm``, and fills in forms from ``answers``."""
        params = {"name": name, "arguments": arguments or {}}
        result, response = self._converse("tools/call", params, Answers(confirm, answers), progress)
        return ToolResult.of(result, _inner_response(response))

    def read_resource(self, uri: str, **person: Unpack[_Person]) -> JSONObject:
        """Return ``{"contents": [...]}``."""
        return self.request("resources/read", {"uri": uri}, **person)

    def get_prompt(
        self, name: str, arguments: JSONObject | None = None, **person: Unpack[_Person]
    ) -> JSONObject:
        """Return ``{"description": ..., "messages": [...]}``."""
        return self.request("prompts/get", {"name": name, "arguments": arguments or {}}, **person)

    def request(
        self,
        method: str,
        params: JSONObject | None = None,
        *,
        confirm: bool = False,
        answers: Iterable[JSONObject] = (),
    ) -> JSONObject:
        """Send any request but subscriptions/listen, and return its result."""
        if method == "subscriptions/listen":
            raise ValueError("A listener's stream has no end, and so no result to return.")
        return self._converse(method, params or {}, Answers(confirm, answers), None)[0]

    def _converse(
        self, method: str, params: JSONObject, answer: Answers, progress: Progress | None
    ) -> tuple[JSONObject, Any]:
        if progress and any(each.in_atomic_block for each in connections.all()):
            raise RuntimeError(
                "A view reports progress from another thread, which cannot see this test's "
                "transaction. Use TransactionTestCase or django_db(transaction=True)."
            )
        retry: JSONObject = {}
        for _ in range(MOST_ROUNDS):
            response = self._post(method, params | retry, streams=progress is not None)
            result = _result_of(response, progress)
            if result.get("resultType") != "input_required":
                return result, response
            retry = retry_params(result, answer)
        raise RuntimeError(f"The view was still asking after {MOST_ROUNDS} rounds of questions.")

    def _post(self, method: str, params: JSONObject, *, streams: bool) -> Any:
        meta = {
            messages.VERSION_KEY: revisions.MODERN,
            messages.CAPABILITIES_KEY: {"elicitation": {}},
            messages.CLIENT_KEY: {"name": "django_mcp.test.MCPClient", "version": "1"},
            **({"progressToken": 0} if streams else {}),
            **params.get("_meta", {}),
        }
        message = {"jsonrpc": "2.0", "id": next(self._ids), "method": method}
        # DRF's encoder takes the UUIDs, dates and decimals that a test has to hand.
        body = json.dumps(message | {"params": params | {"_meta": meta}}, cls=JSONEncoder)
        url = self.url or _default_url()
        tool = _tool_at(url, params.get("name")) if method == "tools/call" else None
        headers = {
            "Accept": "application/json, text/event-stream",
            "MCP-Protocol-Version": revisions.MODERN,
            **headers_for(method, json.loads(body)["params"], tool),
        }
        if self.user is not None:
            self.http.force_authenticate(Caller.local(user=_afresh(self.user)).user)
        if not validate_host("testserver", settings.ALLOWED_HOSTS):
            headers["Host"] = Caller.local().environ["HTTP_HOST"]
        return self.http.generic(
            "POST",
            url,
            body,
            "application/json",
            secure=settings.SECURE_SSL_REDIRECT,
            headers=headers | self.headers,
        )


def _afresh(user: Any) -> Any:
    """Load a saved user again, as a real request would: the object caches its permissions."""
    if isinstance(user, models.Model) and not user._state.adding:
        return user._meta.default_manager.using(user._state.db).get(pk=user.pk)  # type: ignore[union-attr]
    return user


def _default_url() -> str:
    mounts = [mount for mount in find_mounts() if not mount.template.parameters]
    own = [mount for mount in mounts if mount.server is default_server()]
    if not own and len(mounts) != 1:
        found = ", ".join(mount.path for mount in find_mounts()) or "none"
        raise ImproperlyConfigured(
            f"Give MCPClient the url of an endpoint, or include django_mcp.urls. Found: {found}."
        )
    return (own or mounts)[0].template.fill({})


def _tool_at(url: str, name: Any) -> Tool | None:
    # Middleware may choose a URLconf that has the path, where the root one does not.
    with suppress(Resolver404):
        if (server := server_of(resolve(url).func)) and isinstance(name, str):
            return server.catalog().tools.get(name)
    return None


def _result_of(response: Any, progress: Progress | None) -> JSONObject:
    reply: JSONObject = {}
    if response.streaming:
        for line in b"".join(response.streaming_content).splitlines():
            if line.startswith(b"data: "):
                reply = json.loads(line.removeprefix(b"data: "))
                if progress and "id" not in reply:
                    progress(reply["params"])
    elif response.get("Content-Type") == "application/json":
        reply = response.json()
    if "jsonrpc" not in reply:
        raise MCPError(response, {"message": "Something other than the endpoint answered."})
    if "error" in reply:
        raise MCPError(response, reply["error"])
    result: JSONObject = reply["result"]
    return result


def _inner_response(response: Any) -> Any:
    return getattr(getattr(response, "exchange", None), "response", None)
