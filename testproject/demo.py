"""Serve the lending library on loopback, call it as an agent would, and say how to connect."""

import argparse
import json
import os
import sys
import textwrap
import threading
from contextlib import closing, suppress
from http.client import HTTPConnection

from django.apps import apps
from django.conf import settings
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.management import call_command
from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler

from testproject.wsgi import application

HOST = "127.0.0.1"
USUAL_PORT = 8000
REVISION = "2026-07-28"
EXAMPLE_CALL = {"name": "book_list", "arguments": {"search": "shelley"}}


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, help=f"default: {USUAL_PORT}, or any free one if taken")
    parser.add_argument(
        "--serve",
        action=argparse.BooleanOptionalAction,
        default=sys.stdout.isatty(),
        help="keep serving until Ctrl-C (default: only on a terminal)",
    )
    return parser.parse_args()


def listen(port):
    """Open the server that `runserver` uses."""
    if port is None:
        with suppress(OSError):
            return ThreadedWSGIServer((HOST, USUAL_PORT), WSGIRequestHandler)
    try:
        return ThreadedWSGIServer((HOST, port or 0), WSGIRequestHandler)
    except (OSError, OverflowError) as error:
        sys.exit(f"Cannot listen on port {port}: {error}")


def send(port, token, method, params):
    """Post one MCP request and return its result. This is all that a client has to do."""
    meta = {
        "io.modelcontextprotocol/protocolVersion": REVISION,
        "io.modelcontextprotocol/clientCapabilities": {},
    }
    message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": {**params, "_meta": meta}}
    headers = {
        "Authorization": f"Token {token}",
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
        "MCP-Protocol-Version": REVISION,
        "Mcp-Method": method,
    }
    if "name" in params:
        headers["Mcp-Name"] = params["name"]
    with closing(HTTPConnection(HOST, port, timeout=60)) as connection:
        connection.request("POST", "/mcp/", json.dumps(message), headers)
        reply = json.load(connection.getresponse())
    if "result" not in reply or reply["result"].get("isError"):
        sys.exit(f"{method} failed: {reply}")
    return reply["result"]


def show(heading, body):
    text = body if isinstance(body, str) else json.dumps(body, indent=2)
    print(f"\n{heading}\n\n{textwrap.indent(text, '    ')}", flush=True)


def show_a_list_and_a_call(port, token):
    tools = send(port, token, "tools/list", {})["tools"]
    result = send(port, token, "tools/call", EXAMPLE_CALL)
    rows = (f"{tool['name']:<24}{tool['description'].splitlines()[0]}" for tool in tools)
    show(f"tools/list gave the reader {len(tools)} tools:", "\n".join(rows))
    show(f"tools/call {json.dumps(EXAMPLE_CALL)} gave:", result["structuredContent"])


def show_how_to_connect(url, token):
    # Models can be imported only once Django is set up.
    from testproject.library.management.commands.seed import PASSWORD

    http = {"type": "http", "url": f"{url}/mcp/", "headers": {"Authorization": f"Token {token}"}}
    stdio = {
        "command": sys.executable,
        "args": [str(settings.BASE_DIR / "manage.py"), "mcp_stdio", "--user", "reader"],
        "env": {"LIBRARY_DATABASE": os.path.realpath(settings.DATABASE_PATH)},
    }
    show("Client configuration for HTTP:", {"mcpServers": {"library": http}})
    show(
        "Client configuration for stdio, which needs no server:", {"mcpServers": {"library": stdio}}
    )
    show("Try the tools in a browser:", f"{url}/mcp/explorer/\nlibrarian / {PASSWORD}")


def main():
    arguments = parse_arguments()
    call_command("migrate", verbosity=0)
    call_command("seed")
    token = apps.get_model("authtoken.Token").objects.get(user__username="reader").key

    with listen(arguments.port) as server:
        server.set_app(StaticFilesHandler(application))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://{HOST}:{server.server_port}"
        show_a_list_and_a_call(server.server_port, token)
        show_how_to_connect(url, token)
        if arguments.serve:
            # The worker answers Ctrl-C with SystemExit.
            with suppress(KeyboardInterrupt, SystemExit):
                print(f"\nServing on {url}/ and running tasks until Ctrl-C.", flush=True)
                call_command("db_worker", "--no-reload", "--no-startup-delay", verbosity=0)
        else:
            print("\nThe server has stopped. To keep it running: make demo ARGS=--serve")
        server.shutdown()


if __name__ == "__main__":
    main()
