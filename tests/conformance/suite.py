"""The official suite, against the fixture site."""

import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from tests.conformance import node
from tests.support.agent import LEGACY, MODERN

SETTINGS = "tests.conformance.site.settings"
#: All but the two that docs/conformance.md explains.
TASK_SCENARIOS = [
    "tasks-lifecycle",
    "tasks-capability-negotiation",
    "tasks-wire-fields",
    "tasks-request-state-removal",
    "tasks-request-headers",
    "tasks-dispatch-and-envelope",
    "tasks-required-task-error",
    "tasks-mrtr-composition",
]
#: Unscored scenarios that have to pass too, by revision. Their fixtures go in site/.
ALSO_REQUIRED = {
    MODERN: [
        "http-header-validation",
        "http-custom-header-server-validation",
        "json-schema-2020-12",
        *TASK_SCENARIOS,
    ],
    LEGACY: ["json-schema-2020-12"],
}


def check(url, revision):
    """Run a revision's scenarios, and say how many of the scored ones pass."""
    baseline = node.HERE / f"expected-failures-{revision}.yml"
    options = ["--expected-failures", baseline] if baseline.exists() else []
    excused = yaml.safe_load(baseline.read_text())["server"] if options else []
    with TemporaryDirectory() as folder:
        command = ["server", "--url", url, "--requirements", revision, "-o", folder, *options]
        node.run("conformance", *command)
        results = dict(map(read_result, Path(folder).glob("*/checks.json")))
    scored = scored_scenarios(revision)
    # The suite's exit status lets warnings, skipped checks and unscored scenarios go by.
    faults = [
        f"{scenario}: {entry['id']}: {entry['status']} {entry.get('errorMessage', '')}"
        for scenario in [*scored, *ALSO_REQUIRED[revision]]
        for entry in results[scenario]
        if entry["status"] not in ("SUCCESS", "INFO")
        and {scenario, f"{scenario}:{entry['id']}"}.isdisjoint(excused)
    ]
    if faults:
        raise node.CheckFailed("\n".join(faults))
    passed = sum(all(entry["status"] != "FAILURE" for entry in results[name]) for name in scored)
    return f"{passed} of {len(scored)} scored scenarios, and {', '.join(ALSO_REQUIRED[revision])}"


def read_result(file):
    scenario = re.fullmatch(r"server-(.+)-\d{4}-\d\d-\d\dT.+", file.parent.name)[1]
    return scenario, json.loads(file.read_text())


def scored_scenarios(revision):
    listing = node.run("conformance", "list", "--requirements", revision)
    section = listing.partition("Server scenarios")[2].partition("\n\n")[0]
    return re.findall(r"^  - (\S+)", section, re.MULTILINE)
