"""Reading replies that stream, and waiting for what other threads and processes do."""

import json
import time
from contextlib import contextmanager
from subprocess import DEVNULL

from tests.support.processes import PATIENCE, running, wait_for_port

SITE = "tests.beyond_tools.site.settings"
SUBSCRIPTION = "io.modelcontextprotocol/subscriptionId"


def deploy_site(deploy, constants=None, **options):
    """``constants`` replaces some of the package's, by path: time limits that load could break."""
    return deploy(SITE, TEST_MCP=json.dumps(options), TEST_CONSTANTS=json.dumps(constants or {}))


@contextmanager
def redis_server(port, folder):
    options = ["--bind", "127.0.0.1", "--port", str(port), "--save", "", "--dir", str(folder)]
    with running(["redis-server", *options], stdout=DEVNULL) as process:
        wait_for_port(port, process)
        yield process


def events_in(lines):
    """Yield each message. Keep-alives would otherwise let a broken test wait for ever."""
    deadline = time.monotonic() + PATIENCE
    for line in lines:
        assert time.monotonic() < deadline, "No event came."
        if line.startswith("data: "):
            yield json.loads(line.removeprefix("data: "))


def events_of(response):
    """Yield the messages in a response of Django's test client."""
    chunks = (chunk.decode() for chunk in response.streaming_content)
    return events_in(line for chunk in chunks for line in chunk.splitlines())


@contextmanager
def stream(agent, method, params):
    """Yield the messages of a RemoteAgent's request, and hang up at the end of the block."""
    message = agent.message(method, params)
    headers = agent.headers_for(message)
    with agent.client.stream("POST", agent.url, json=message, headers=headers) as response:
        if response.headers["Content-Type"] == "text/event-stream":
            # Named, so that it is not collected, which would hang up.
            events = events_in(response.iter_lines())
            yield events
        else:
            yield iter([json.loads(response.read())])


def listening(agent, **wanted):
    return stream(agent, "subscriptions/listen", {"notifications": wanted})


def gist(notification):
    """Return the URI that a notification is about or, with none, its method."""
    return notification["params"].get("uri", notification["method"].removeprefix("notifications/"))


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return value
