"""Us beside plain REST and the other bridges."""

import statistics
from collections.abc import Iterator

from benchmarks.tables import print_table
from benchmarks.workspace import PEERS, US, Workspace

TURNS = 5


def compare_calls(workspace: Workspace, seconds: float) -> None:
    bridges = (US, *PEERS)
    # In turns, so that a busy moment on the machine falls on nobody alone.
    turns = [
        {bridge: workspace.measure(bridge, 6, "calls", seconds) for bridge in bridges}
        for _ in range(TURNS)
    ]

    def rows() -> Iterator[list[str]]:
        for bridge in bridges:
            runs = [turn[bridge] for turn in turns]
            ratios = {key: statistics.median(run[key]["ratio"] for run in runs) for key in runs[0]}
            retrieves = [run["retrieve"] for run in runs]
            added = statistics.median(
                each["subject_ms"] - each["baseline_ms"] for each in retrieves
            )
            listing = workspace.measure(bridge, 600, "list", seconds)["list"]["ratio"]
            others = (f"{ratio:.2f}" for ratio in (ratios["create"], ratios["rows"], listing))
            yield [bridge, f"{ratios['retrieve']:.2f}", f"{added:.2f} ms", *others]

    heading = ["", "Retrieve", "Added to a retrieve", "Create", "1,000 rows", "`tools/list` of 600"]
    print_table("Calls, as multiples of plain REST", heading, rows())


def compare_starts(workspace: Workspace) -> None:
    bridges = ("none", US, *PEERS)
    tasks = ((600, "first-list"), (3000, "first-call"))
    # In turns, and the first turn only to compile the modules.
    turns = [
        {(bridge, task): workspace.measure(bridge, *task) for bridge in bridges for task in tasks}
        for _ in range(TURNS + 1)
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
