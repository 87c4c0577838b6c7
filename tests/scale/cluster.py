"""nginx, two gunicorn servers, Redis and a PostgreSQL database, all on loopback."""

import os
import shlex
import signal
import socket
import sys
from collections import Counter
from contextlib import ExitStack, contextmanager

import psycopg
import pytest
from redis import Redis

from tests.beyond_tools.streams import eventually, redis_server
from tests.scale.manual import block
from tests.settings import POSTGRES_PORT
from tests.support.agent import RemoteAgent
from tests.support.processes import PATIENCE, free_port, running, wait_for_port

SERVERS = ("one", "two")
YES = {"action": "accept", "content": {"confirm": True}}
NEEDS = [
    pytest.mark.nginx,
    pytest.mark.postgres,
    pytest.mark.redis,
    pytest.mark.skipif(not POSTGRES_PORT, reason="TEST_POSTGRES_PORT is not set"),
]
# With one worker, nginx takes the servers strictly in turn.
NGINX = """
daemon off; pid nginx.pid; worker_processes 1; events {{}}
error_log stderr; error_log nginx.log notice;
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    {site}
}}
"""
# Root's workers would otherwise run as a user who cannot write to the test's folder.
NGINX_USER = "user root;" if os.geteuid() == 0 else ""


def other_than(server):
    return SERVERS[SERVERS.index(server) - 1]


class Client(RemoteAgent):
    """Remembers which server answered each request: None, if nginx did."""

    def __init__(self, url, **options):
        super().__init__(url, capabilities={"elicitation": {}}, **options)
        self.servers = []
        self.client.event_hooks["response"].append(
            lambda response: self.servers.append(response.headers.get("Served-By"))
        )

    @contextmanager
    def answered_by(self, server):
        """Wait for this server's turn, and check that it answers the block's first request."""
        eventually(lambda: self.post("server/discover") and self.servers[-1] == other_than(server))
        first = len(self.servers)
        yield
        assert self.servers[first] == server

    def confirmed(self, name):
        """Be asked whether to add an author, and return the call that says yes."""
        call = {"name": "add_author", "arguments": {"name": name}}
        state = self.result("tools/call", call)["requestState"]
        return call | {"requestState": state, "inputResponses": {"confirm": YES}}


class Cluster(ExitStack):
    def __init__(self, deploy, folder):
        super().__init__()
        self.folder = folder
        self.port, self.redis_port = free_port(), free_port()
        self.ports = {name: free_port() for name in SERVERS}
        self.url = f"http://127.0.0.1:{self.port}"
        self.library = deploy("tests.scale.site.settings", TEST_REDIS_PORT=str(self.redis_port))

    def start(self, edits=None):
        """Start everything, with any ``edits`` made to nginx's configuration."""
        self.redis_process = self.enter_context(redis_server(self.redis_port, self.folder))
        self.redis = self.enter_context(Redis("127.0.0.1", self.redis_port, decode_responses=True))
        self.gunicorns = {name: self.enter_context(self._gunicorn(name)) for name in SERVERS}
        for name, process in self.gunicorns.items():
            wait_for_port(self.ports[name], process)
        self._configure_nginx(edits or {})
        command = ["nginx", "-p", self.folder, "-c", self.folder / "nginx.conf", "-e", "stderr"]
        self.nginx = self.enter_context(running(command))
        wait_for_port(self.port, self.nginx)
        return self

    def connect(self, username="librarian", **options):
        headers = self.library.headers(username)
        return self.enter_context(Client(f"{self.url}/mcp/", headers=headers, **options))

    def authors(self, prefix):
        """Count the rows with each name that starts so, asking PostgreSQL itself."""
        server = {"host": "127.0.0.1", "port": POSTGRES_PORT, "user": "postgres"}
        with psycopg.connect(**server, dbname=self.library.database.stem) as database:
            query = "SELECT name FROM library_author WHERE starts_with(name, %s)"
            return Counter(name for (name,) in database.execute(query, [prefix]))

    def terminate(self, server):
        self.gunicorns[server].terminate()

    def kill(self, server):
        # The group is that server's own: its master and its workers.
        os.killpg(self.gunicorns[server].pid, signal.SIGKILL)
        eventually(lambda: self._refuses_connections(server))

    def mark_down(self, server):
        """Reload nginx without a server, and wait until its old worker takes no connections."""
        address = f"127.0.0.1:{self.ports[server]}"
        self._configure_nginx({f"{address};": f"{address} down;"})
        self.nginx.send_signal(signal.SIGHUP)
        eventually(lambda: "gracefully shutting down" in (self.folder / "nginx.log").read_text())

    def wait_for_exit(self, server):
        return self.gunicorns[server].wait(PATIENCE)

    def _refuses_connections(self, server):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.ports[server])) != 0

    def _gunicorn(self, name):
        line = block("sh", {"mysite": "testproject", ":8001": f":{self.ports[name]}"})
        command = [sys.executable, "-m", *shlex.split(line, comments=True), "--no-control-socket"]
        return running(command, env=self.library.env | {"TEST_SERVER": name})

    def _configure_nginx(self, edits):
        one, two = self.ports.values()
        addresses = {":8001": f":{one}", ":8002": f":{two}", " 80;": f" 127.0.0.1:{self.port};"}
        site = block("nginx", addresses)
        for old, new in edits.items():
            assert old in site
            site = site.replace(old, new)
        (self.folder / "nginx.conf").write_text(NGINX_USER + NGINX.format(site=site))
