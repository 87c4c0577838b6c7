"""Node.js, and the packages that package.json pins."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
MODULES = HERE / "node_modules"
OLDEST_NODE = 22


class CheckFailed(Exception):
    pass


def prepare():
    version = shutil.which("node") and subprocess.check_output(["node", "--version"], text=True)
    if not version or int(version.removeprefix("v").partition(".")[0]) < OLDEST_NODE:
        found = version.strip() if version else "none"
        sys.exit(f"Put Node.js {OLDEST_NODE} or later on PATH (found: {found}).")
    pins, installed = HERE / "package.json", MODULES / ".installed.json"
    if not installed.exists() or installed.read_text() != pins.read_text():
        options = ["--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund"]
        subprocess.run(["npm", "install", *options], cwd=HERE, check=True)
        shutil.copy(pins, installed)


def run(program, *args, env=None):
    """Run Node.js or a package's program, and return its standard output."""
    search_path = os.pathsep.join([str(MODULES / ".bin"), os.environ["PATH"]])
    finished = subprocess.run(
        [program, *map(str, args)],
        cwd=HERE,
        env={**os.environ, **(env or {}), "PATH": search_path},
        capture_output=True,
        text=True,
        timeout=300,
    )
    if finished.returncode:
        raise CheckFailed(f"exit status {finished.returncode}\n{finished.stdout}{finished.stderr}")
    return finished.stdout
