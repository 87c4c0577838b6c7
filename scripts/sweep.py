"""Check every DRF route of a Django project as a tool, as if EXPOSE were "all".

    DJANGO_SETTINGS_MODULE=mysite.settings DJANGO_MCP_AUTHORIZATION="Token ..." python sweep.py

It sends only GET requests, in this process, each in a transaction that is rolled back.
It exits with 1 if it finds a fault. docs/tools.md says what it checks.
"""

import argparse
import json
import logging
import os
import pkgutil
import sys
import warnings
from collections import Counter
from pathlib import Path


def parse_arguments():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--setup",
        default="django.setup",
        metavar="DOTTED.PATH",
        help="the function that starts the project (default: %(default)s)",
    )
    parser.add_argument("--base-url", default="http://localhost", help="default: %(default)s")
    parser.add_argument(
        "--header",
        action="append",
        default=[],
        type=pair(":"),
        metavar='"NAME: VALUE"',
        help="send this header with every request",
    )
    parser.add_argument(
        "--query",
        action="append",
        default=[],
        type=pair("="),
        metavar="NAME=VALUE",
        help="the value for lists that take this query parameter",
    )
    parser.add_argument("-v", "--verbose", action="store_true", help="name what is counted")
    return parser.parse_args()


def pair(separator):
    def name_and_value(text):
        name, value = text.split(separator, 1)
        return name.strip(), value.strip()

    return name_and_value


class Report:
    def __init__(self, verbose):
        self.verbose = verbose
        self.faults = []

    def section(self, title, entries):
        """Print how many (label, subject) pairs have each label."""
        print(f"{title}: {len(entries)}")
        for label, count in Counter(label for label, _ in entries).most_common():
            print(f"{count:7}  {label}")
            for subject in (s for other, s in entries if other == label and self.verbose):
                print(f"           {subject}")

    def fault(self, subject, problem):
        self.faults.append(f"{subject}: {problem}")


def check_tools(catalog, report):
    from sweeping.portability import faults_of

    entries = [(f"no tool: {reason}", route) for route, reason in catalog.reasons.items()]
    sizes = []
    for tool in catalog.tools.values():
        faults = [tool.fault] if tool.fault else faults_of(tool.definition)
        entries.append(("faulty tools" if faults else "tools with a portable schema", tool.route))
        for fault in faults:
            report.fault(tool.name, fault)
        if not tool.fault:
            sizes.append(len(json.dumps(tool.definition, separators=(",", ":"))))
    for problem in catalog.problems:
        report.fault("configuration", problem)
    report.section("Routes", entries)
    print(f"Definitions: {sum(sizes):,} bytes; the largest has {max(sizes, default=0):,}")


def check_operations(catalog, report):
    from sweeping.completeness import documented_operations, doubts_body, losses

    tools = {tool.route: tool for tool in catalog.tools.values() if not tool.fault}
    document, operations = documented_operations(catalog)
    entries = []
    for label, operation, route in operations:
        if route is None:
            outcome = "no tool: only the document has it"
        elif route not in tools:
            outcome = f"no tool: {catalog.reasons.get(route, 'its schema failed')}"
        elif lost := losses(tools[route], operation, document):
            outcome = "tools that lack something"
            report.fault(label, "; ".join(lost))
        elif doubts_body(tools[route]) and "requestBody" in operation:
            outcome = "tools with an open body, as the handler ignores the documented one"
        else:
            outcome = "tools with every documented input"
        entries.append((outcome, label))
    report.section("Operations in drf-spectacular's schema", entries)


def check_reads(server, options, report):
    from sweeping.parity import DIFFERENT, Reader

    headers = dict(options.header)
    if authorization := os.environ.get("DJANGO_MCP_AUTHORIZATION", "").strip():
        headers["Authorization"] = authorization
    reader = Reader(server, options.base_url, headers, dict(options.query))
    readings = list(reader.readings())
    for reading in readings:
        if reading.verdict == DIFFERENT:
            answers = f"REST gave {reading.rest!s:.300}, the tool {reading.result!s:.300}"
            report.fault(reading.tool.name, answers)
    if readings and not any(reading.rest.status == 200 for reading in readings):
        report.fault("reads", "none succeeded; check the credentials and --base-url")
    for kind in ("list", "detail"):
        of_kind = [reading for reading in readings if reading.kind == kind]
        entries = [(f"{r.verdict}, status {r.rest.status}", r.tool.route) for r in of_kind]
        if kind == "list":
            unread = set(reader.lists) - {reading.tool for reading in of_kind}
            label = "not read: no row or --query supplies what it requires"
            entries += [(label, tool.route) for tool in reader.lists if tool in unread]
        report.section(f"{kind.title()}s", entries)


def main():
    options = parse_arguments()
    # As manage.py would, find the project in the current directory.
    sys.path.append(str(Path.cwd()))
    pkgutil.resolve_name(options.setup)()
    # Refusals are expected, and a 500 must not mail the site's admins.
    logging.disable()
    warnings.simplefilter("ignore")

    from django_mcp import Server

    server = Server(expose="all", include=None, exclude=(), read_only=False, max_result_bytes=None)
    report = Report(options.verbose)
    check_tools(server.catalog(), report)
    check_operations(server.catalog(), report)
    check_reads(server, options, report)
    print(f"Faults: {len(report.faults)}", *report.faults, sep="\n  ")
    return bool(report.faults)


if __name__ == "__main__":
    sys.exit(main())
