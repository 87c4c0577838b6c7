"""Us beside plain REST and the other bridges."""

import statistics
from collections.abc import Iterator

from benchmarks.tables import print_table
from benchmarks.workspace import PEERS, US, Workspace

STARTS = 5


def compare_calls(workspace: Workspace, seconds: float) -> None:
    def rows() -> Iterator[list[str]]:
        for bridge in (US, *PEERS):
            calls = workspace.measure(bridge, 6, "calls", seconds)
            listing = workspace.measure(bridge, 600, "list", seconds)["list"]
            retrieve = calls["retrieve"]
            yield [
                bridge,
                f"{retrieve['ratio']:.2f}",
                f"{retrieve['subject_ms'] - retrieve['baseline_ms']:.2f} ms",
                *(f"{entry['ratio']:.2f}" for entry in (calls["create"], calls["rows"], listing)),
            ]

    heading = ["", "Retrieve", "Added to a retrieve", "Create", "1,000 rows", "`tools/list` of 600"]
    print_table("Calls, as multiples of plain REST", heading, rows())


def compare_starts(workspace: Workspace) -> None:
    bridges = ("none", US, *PEERS)
    tasks = ((600, "first-list"), (3000, "first-call"))
    # In turns, and the first turn only to compile the modules.
    turns = [
        {(bridge, task): workspace.measure(bridge, *task) for bridge in bridges for task in tasks}
        for _ in range(STARTS + 1)
    ][1:]

    def median(bridge: str, task: tuple[int, str], key: str) -> float:
        return float(statistics.median(turn[bridge, task][key] for turn in turns))

    rows = (
        [
            "plain REST, to its first request" if bridge == "none" else bridge,
            f"{median(bridge, tasks[0], 'seconds'):.2f} s",
            f"{median(bridge, tasks[0], 'megabytes'):.0f} MB",
            f"{median(bridge, tasks[1], 'seconds'):.2f} s",
        ]
        for bridge in bridges
    )
    heading = ["", "To the first list of 600", "Memory then", "To the first call, of 3,000"]
    print_table("From the start of a process", heading, rows)
