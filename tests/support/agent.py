"""An MCP client at the level of the wire, so that tests see exactly what the server sent."""

import base64
import itertools
import json

import httpx2
from django.test import Client

MODERN = "2026-07-28"
LEGACY = "2025-11-25"
LEGACY_REVISIONS = ("2024-11-05", "2025-03-26", "2025-06-18", LEGACY)
CLIENT_INFO = {"name": "tests", "version": "1.0"}
# The test client says that it has one thread, which rules out listening.
THREADED = {"wsgi.multithread": True}

# The parameter that the Mcp-Name header repeats.
NAMING_PARAMS = {
    "tools/call": "name",
    "prompts/get": "name",
    "resources/read": "uri",
    "tasks/get": "taskId",
    "tasks/update": "taskId",
    "tasks/cancel": "taskId",
}


def data_of(result):
    """Return the JSON in a successful tool result."""
    assert not result.get("isError"), result
    return json.loads(result["content"][0]["text"])


def error_of(result):
    """Return the JSON in a failed tool result: {"status": ..., "error": ...}."""
    assert result.get("isError"), result
    return json.loads(result["content"][0]["text"])


def token_header(user):
    return {"Authorization": f"Token {user.auth_token.key}"}


def header_text(value):
    """Wrap a value that a header cannot carry as it is."""
    if value.isascii() and value.isprintable() and value == value.strip():
        return value
    return f"=?base64?{base64.b64encode(value.encode(errors='replace')).decode()}?="


class Peer:
    """Builds messages in one revision and reads the replies. Subclasses carry them."""

    def __init__(self, *, revision=MODERN, capabilities=None):
        self.revision = revision
        self.capabilities = capabilities or {}
        self.ids = itertools.count(1)

    def message(self, method, params=None):
        """Build a request. Keys in params["_meta"] are laid over the ones the revision needs."""
        params = dict(params or {})
        if self.revision not in LEGACY_REVISIONS:
            params["_meta"] = {
                "io.modelcontextprotocol/protocolVersion": self.revision,
                "io.modelcontextprotocol/clientCapabilities": self.capabilities,
                "io.modelcontextprotocol/clientInfo": CLIENT_INFO,
                **params.get("_meta", {}),
            }
        return {"jsonrpc": "2.0", "id": next(self.ids), "method": method, "params": params}

    def rpc(self, method, params=None):
        """Send a request and return the whole JSON-RPC reply, with its result or its error."""
        raise NotImplementedError

    def result(self, method, params=None):
        reply = self.rpc(method, params)
        assert "result" in reply, reply
        return reply["result"]

    def initialize(self):
        return self.result(
            "initialize",
            {
                "protocolVersion": self.revision,
                "capabilities": self.capabilities,
                "clientInfo": CLIENT_INFO,
            },
        )

    def list_tools(self):
        """Return the tools' definitions by name, in the server's order."""
        return {tool["name"]: tool for tool in self.result("tools/list")["tools"]}

    def call(self, name, arguments=None, **params):
        """Call a tool and return its result as a plain dict."""
        return self.result("tools/call", {"name": name, "arguments": arguments or {}, **params})


class Agent(Peer):
    """Posts to the endpoint through django.test.Client, with the token of `user` if one is given.

    Pass your own `client` for cookies, CSRF checks or another REMOTE_ADDR.
    """

    def __init__(self, user=None, *, url="/mcp/", headers=None, client=None, **options):
        super().__init__(**options)
        self.url = url
        self.headers = {**(token_header(user) if user else {}), **(headers or {})}
        self.client = client or Client()

    def headers_for(self, message):
        headers = {
            "Accept": "application/json, text/event-stream",
            "MCP-Protocol-Version": self.revision,
        }
        if self.revision not in LEGACY_REVISIONS:
            headers["Mcp-Method"] = message["method"]
            name = message.get("params", {}).get(NAMING_PARAMS.get(message["method"]))
            if isinstance(name, str):
                headers["Mcp-Name"] = header_text(name)
        return headers | self.headers

    def post(self, method, params=None, *, headers=None):
        """Send a request and return the HTTP response. A header given as None is left out."""
        message = self.message(method, params)
        headers = self.headers_for(message) | (headers or {})
        sent = {name: value for name, value in headers.items() if value is not None}
        return self.send(json.dumps(message), sent)

    def send(self, body, headers):
        return self.client.post(
            self.url, body, content_type="application/json", headers=headers, **THREADED
        )

    def rpc(self, method, params=None):
        return self.post(method, params).json()


class RemoteAgent(Agent):
    """The same, over a real connection. Use it as a context manager."""

    def __init__(self, url, *, headers=None, **options):
        client = httpx2.Client(timeout=60, trust_env=False)
        super().__init__(url=url, headers=headers, client=client, **options)

    def send(self, body, headers):
        headers = {"Content-Type": "application/json", **headers}
        return self.client.post(self.url, content=body, headers=headers)

    def __enter__(self):
        return self

    def __exit__(self, *exc_info):
        self.client.close()


class StdioAgent(Peer):
    """Exchanges lines with a running `mcp_stdio` process."""

    def __init__(self, process, **options):
        super().__init__(**options)
        self.process = process

    def write(self, message):
        """Send a message, or a line of bytes as it is."""
        line = message if isinstance(message, bytes) else json.dumps(message).encode()
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()

    def read(self):
        line = self.process.stdout.readline()
        assert line, "The server closed its output."
        return json.loads(line)

    def rpc(self, method, params=None):
        self.write(self.message(method, params))
        return self.read()
