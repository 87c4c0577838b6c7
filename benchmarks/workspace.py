"""The seeded database, and the environments that the measuring processes run in."""

import json
import os
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
US = "django-mcp-routes"
PEERS = {"fastmcp": "4.2.12", "django-rest-framework-mcp": "0.1.0a4", "frisian-mcp": "1.1.1"}


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.seeded, self.database = folder / "seeded.sqlite3", folder / "shop.sqlite3"
        self.seeded.touch()
        self.run(US, 6, "-m", "benchmarks.shop.data")
        shutil.copy(self.database, self.seeded)

    def run(self, bridge: str, operations: int, *arguments: str, **options: Any) -> Any:
        """Run Python on a fresh copy of the database, and return its output if it is captured."""
        shutil.copy(self.seeded, self.database)
        environment = os.environ | {
            "DJANGO_SETTINGS_MODULE": options.pop("settings", "benchmarks.shop.settings"),
            "BENCH_BRIDGE": bridge,
            "BENCH_OPERATIONS": str(operations),
            "BENCH_DATABASE": str(self.database),
            "FASTMCP_CHECK_FOR_UPDATES": "off",
            "PYTHONPATH": str(ROOT),
        }
        # A start-up that compiles every module again is not the one that users see.
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        command = [options.pop("python", None) or _python_for(bridge), *arguments]
        return subprocess.run(command, env=environment, check=True, cwd=ROOT, **options).stdout

    def measure(self, bridge: str, operations: int, task: str, seconds: float = 0) -> Any:
        arguments = ("-m", "benchmarks.bridge", task, str(seconds))
        output = self.run(bridge, operations, *arguments, stdout=subprocess.PIPE)
        return json.loads(output.splitlines()[-1])


def _python_for(bridge: str) -> str:
    """Give each bridge an environment with nothing else in it, and one version of Django and DRF.

    Ours too: DRF imports whatever optional packages it finds, which would count against start-up.
    """
    shared = ["django", "djangorestframework", "drf-spectacular"]
    if bridge in PEERS:
        wanted = [f"{bridge}=={PEERS[bridge]}"]
    else:
        bridge, wanted = "bench", []
        shared += ["jsonschema", "msgspec"]
    wanted += [f"{name}=={version(name)}" for name in shared]
    folder = ROOT / f".venv-{bridge}"
    python, stamp = str(folder / "bin" / "python"), folder / "installed"
    state = " ".join([sys.version, *wanted])
    if not stamp.exists() or stamp.read_text() != state:
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *wanted], check=True)
        stamp.write_text(state)
    return python
