"""The test project run as users run it: in other processes, on a database of its own."""

import json
import os
import shutil
import subprocess
import sys
import uuid
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from tests.settings import POSTGRES_PORT
from tests.support.agent import RemoteAgent, StdioAgent
from tests.support.processes import PATIENCE, ROOT, free_port, running, wait_for_port

MANAGE = [sys.executable, str(ROOT / "testproject" / "manage.py")]
# With a short keep-alive, a server could close a connection just as a client reuses it.
SERVERS = {
    "gunicorn": "gunicorn testproject.wsgi --threads 8 --keep-alive 600 --no-control-socket"
    " --bind 127.0.0.1:{port}",
    "uvicorn": "uvicorn testproject.asgi:application --lifespan off --timeout-keep-alive 600"
    " --no-access-log --port {port}",
}
DATABASE_SUFFIXES = ("", "_other")


def unique_database(folder):
    return folder / f"library_{uuid.uuid4().hex}.sqlite3"


def create_postgres_database(name, template="template1"):
    import psycopg

    server = {"host": "127.0.0.1", "port": POSTGRES_PORT, "user": "postgres"}
    with psycopg.connect(**server, autocommit=True) as connection:
        connection.execute(f'CREATE DATABASE "{name}" TEMPLATE "{template}"')


@dataclass(frozen=True)
class LiveServer:
    process: subprocess.Popen
    port: int

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def mcp_url(self):
        return f"{self.url}/mcp/"


@dataclass(frozen=True)
class Deployment:
    """A seeded database, and the settings and environment of the processes that use it."""

    database: Path
    settings: str = "tests.settings"
    extra_env: dict = field(default_factory=dict)
    tokens: dict = field(default_factory=dict)

    @classmethod
    def create(cls, folder):
        """Migrate and seed a new database. That takes seconds, so do it once and copy it."""
        empty = cls(unique_database(folder))
        if POSTGRES_PORT:
            for suffix in DATABASE_SUFFIXES:
                create_postgres_database(empty.database.stem + suffix)
        prepare = [sys.executable, "-m", "tests.support.prepare"]
        return replace(empty, tokens=json.loads(subprocess.check_output(prepare, env=empty.env)))

    def copy(self, folder, settings, extra_env):
        database = unique_database(folder)
        for suffix in DATABASE_SUFFIXES:
            source, target = self.database.stem + suffix, database.stem + suffix
            if POSTGRES_PORT:
                create_postgres_database(target, template=source)
            else:
                shutil.copy(self.database.with_stem(source), database.with_stem(target))
        return replace(self, database=database, settings=settings, extra_env=extra_env)

    @property
    def env(self):
        return {
            **os.environ,
            "DJANGO_SETTINGS_MODULE": self.settings,
            "LIBRARY_DATABASE": str(self.database),
            "PYTHONPATH": str(ROOT),
            **self.extra_env,
        }

    def headers(self, username):
        """Return the Authorization header of reader, neighbour or librarian."""
        return {"Authorization": f"Token {self.tokens[username]}"}

    def agent(self, server, username, **options):
        return RemoteAgent(server.mcp_url, headers=self.headers(username), **options)

    def manage(self, *args, **options):
        """Run a management command to its end, and return the CompletedProcess."""
        defaults = {"env": self.env, "capture_output": True, "text": True, "timeout": PATIENCE}
        return subprocess.run([*MANAGE, *args], **defaults | options)

    @contextmanager
    def serve(self, server="gunicorn", *args, port=None):
        """Run gunicorn or uvicorn on loopback, with any further command-line arguments."""
        port = port or free_port()
        command = [sys.executable, "-m", *SERVERS[server].format(port=port).split(), *args]
        with running(command, env=self.env) as process:
            wait_for_port(port, process)
            yield LiveServer(process, port)

    @contextmanager
    def stdio(self, *args, stderr=None, **options):
        """Run `manage.py mcp_stdio` with these arguments, and yield an agent that talks to it."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": stderr}
        with running([*MANAGE, "mcp_stdio", *args], env=self.env, **pipes) as process:
            yield StdioAgent(process, **options)
