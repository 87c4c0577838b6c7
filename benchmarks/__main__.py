import argparse
import platform
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from benchmarks.commands import time_commands
from benchmarks.peers import compare_calls, compare_starts
from benchmarks.workspace import US, Workspace

SECTIONS = ("features", "peers", "start", "commands")


def time_features(workspace: Workspace, seconds: float) -> None:
    def run(operations: int, *groups: str) -> None:
        arguments = ("-m", "benchmarks.features", str(seconds), *groups)
        settings = "benchmarks.features.settings"
        workspace.run(US, operations, *arguments, settings=settings, python=sys.executable)

    run(600, "calls", "sizes", "beyond_tools", "finding")
    run(6000, "finding")
    oauth = ("-m", "benchmarks.features.oauth_calls", str(seconds))
    settings = "benchmarks.features.oauth_settings"
    workspace.run(US, 600, *oauth, settings=settings, python=sys.executable)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--seconds", type=float, default=1, help="CPU time for each figure")
    options = parser.parse_args()
    sections = options.sections or SECTIONS
    if unknown := set(sections) - set(SECTIONS):
        parser.error(f"there is no section {min(unknown)!r}")
    print(
        f"Python {platform.python_version()}, Django {version('django')}, "
        f"DRF {version('djangorestframework')}, {platform.machine()}",
        flush=True,
    )
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder))
        if "features" in sections:
            time_features(workspace, options.seconds)
        if "peers" in sections:
            compare_calls(workspace, options.seconds)
        if "start" in sections:
            compare_starts(workspace)
        if "commands" in sections:
            time_commands(workspace)


main()
