"""The management commands, from the start of a process to its end."""

import json
import os
import statistics
import subprocess
from collections.abc import Callable, Iterator

from benchmarks.requests import result_of, rpc
from benchmarks.tables import print_table
from benchmarks.workspace import US, Workspace

RUNS = 3
SIZES = (600, 6000)
CALL = {"name": "get_api_products__id", "arguments": {"id": 1}}

#: Each command line, its input, and a check of its output given the number of operations.
COMMANDS: dict[str, tuple[list[str], bytes, Callable[[bytes, int], bool]]] = {
    "`check`": (["check"], b"", lambda out, _: b"no issues" in out),
    "`mcp_call`": (
        ["mcp_call", CALL["name"], json.dumps(CALL["arguments"]), "--user", "buyer"],
        b"",
        lambda out, _: json.loads(out)["id"] == 1,
    ),
    "`mcp_stdio`, one `server/discover`": (
        ["mcp_stdio", "--user", "buyer"],
        rpc("server/discover", authorization="").body,
        lambda out, _: "tools" in result_of(out)["capabilities"],
    ),
    "`mcp_stdio`, one call": (
        ["mcp_stdio", "--user", "buyer"],
        rpc("tools/call", CALL, authorization="").body,
        lambda out, _: result_of(out)["structuredContent"]["id"] == 1,
    ),
    "`mcp_manifest`": (
        ["mcp_manifest"],
        b"",
        lambda out, size: len(json.loads(out)["tools"]) == size,
    ),
    "`mcp_manifest --routes`": (
        ["mcp_manifest", "--routes"],
        b"",
        lambda out, size: out.count(b"/api/") >= size,
    ),
}


def time_commands(workspace: Workspace) -> None:
    def seconds(name: str, size: int) -> float:
        arguments, given, check = COMMANDS[name]
        before = _children_seconds()
        output = workspace.run(
            US, size, "-m", "django", *arguments, input=given, stdout=subprocess.PIPE
        )
        spent = _children_seconds() - before
        if not check(output, size):
            raise AssertionError(f"{name}: {output[:500]!r}")
        return spent

    def rows() -> Iterator[list[str]]:
        for name in COMMANDS:
            medians = (
                statistics.median(seconds(name, size) for _ in range(RUNS)) for size in SIZES
            )
            yield [name, *(f"{median:.2f} s" for median in medians)]

    print_table("Commands", ["", *(f"{size:,} operations" for size in SIZES)], rows())


def _children_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system
