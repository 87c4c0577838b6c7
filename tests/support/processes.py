"""Child processes that end with the block that started them."""

import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PATIENCE = 60  # seconds; only a broken test waits this long

_ports_given = set()


def free_port():
    """Return a port that is new, since the system would repeat one that is not yet in use."""
    while True:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            port = listener.getsockname()[1]
        if port not in _ports_given:
            _ports_given.add(port)
            return port


@contextmanager
def running(command, **options):
    """Start a command from the repository's root, and end it and its children afterwards."""
    with subprocess.Popen(command, cwd=ROOT, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            # The group is this process's own, and holds any workers that it forked.
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)


def wait_for_port(port, process):
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.05)
    raise RuntimeError(f"{process.args} did not listen on port {port}.")
