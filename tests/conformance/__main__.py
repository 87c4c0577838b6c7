"""python -m tests.conformance [suite] [clients]"""

import sys
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory, mkdtemp

from tests.conformance import clients, node, suite
from tests.support.agent import LEGACY, MODERN
from tests.support.deployment import Deployment
from tests.tasks.workers import task_worker


def report(label, check, *args):
    try:
        print(f"ok    {label}: {check(*args)}", flush=True)
    except node.CheckFailed as failure:
        print(f"FAIL  {label}: {failure}", flush=True)
        return False
    return True


def run_suite(deploy):
    for name in ("gunicorn", "uvicorn"):
        site = deploy(suite.SETTINGS)
        # The worker would log each task that the suite has fail or cancels.
        worker = task_worker(site, stdout=DEVNULL, stderr=DEVNULL)
        with worker, site.serve(name, "--log-level", "warning") as server:
            for revision in (MODERN, LEGACY):
                yield report(f"{revision} on {name}", suite.check, server.mcp_url, revision)


def run_clients(deploy):
    deployment = deploy("tests.settings")
    headers = deployment.headers("reader")
    with deployment.serve("gunicorn", "--log-level", "warning") as server:
        with deployment.agent(server, "reader") as agent:
            tools = list(agent.list_tools())
        targets = {"HTTP": {"url": server.mcp_url, "headers": headers}, "stdio": clients.STDIO}
        for mode in clients.REVISIONS:
            for transport, target in targets.items():
                label = f"TypeScript {mode if mode == '1.x' else f'2.x ({mode})'} over {transport}"
                yield report(label, clients.check_client, deployment, mode, target, tools)
        # A librarian is shown the tools that write too.
        with deployment.agent(server, "librarian") as agent:
            arguments, tools = (server.mcp_url, agent.headers), list(agent.list_tools())
        for era in ("legacy", "modern"):
            label = f"Inspector --strict ({era})"
            yield report(label, clients.check_inspector, *arguments, era, tools)


PARTS = {"suite": run_suite, "clients": run_clients}


def main(names):
    if not set(names) <= PARTS.keys():
        sys.exit(f"Usage: {__doc__}")
    node.prepare()
    with TemporaryDirectory() as folder:
        seeded = Deployment.create(Path(folder))

        def deploy(settings):
            return seeded.copy(Path(mkdtemp(dir=folder)), settings, {})

        outcomes = [outcome for name in names or PARTS for outcome in PARTS[name](deploy)]
    sys.exit(0 if all(outcomes) else 1)


if __name__ == "__main__":
    main(sys.argv[1:])
