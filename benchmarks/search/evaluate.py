"""Measure how often search_tools puts an acceptable tool in its top five, in any project.

    DJANGO_SETTINGS_MODULE=shop.settings python benchmarks/search/evaluate.py REQUESTS.jsonl

Each line of the file is {"request": "rename a customer", "routes": ["PATCH /api/customers/{id}/"]}.
A tool's name may stand in place of a route.
"""

import argparse
import json
import subprocess
from pathlib import Path

import django
from django.utils.module_loading import import_string

TOP = 5


def search_here(server, queries):
    results = (server.call_tool("search_tools", {"query": q, "limit": TOP}) for q in queries)
    return [[tool["name"] for tool in result["structuredContent"]["tools"]] for result in results]


def search_with_fastmcp(python, server, queries):
    job = json.dumps({**server.manifest(), "queries": queries, "limit": TOP})
    command = [python, "-I", Path(__file__).with_name("fastmcp_bm25.py")]
    done = subprocess.run(command, input=job, stdout=subprocess.PIPE, text=True, check=True)
    return json.loads(done.stdout)


def acceptable_names(server, request):
    tools = server.catalog().tools.values()
    names = {t.name for t in tools if {t.name, str(t.route)} & set(request["routes"])}
    if not names:
        raise SystemExit(f"No tool is any of {request['routes']}.")
    return names


def report(label, server, requests, rankings, show_misses):
    first = found = 0
    for request, ranking in zip(requests, rankings, strict=True):
        wanted = acceptable_names(server, request)
        first += not wanted.isdisjoint(ranking[:1])
        found += not wanted.isdisjoint(ranking)
        if show_misses and wanted.isdisjoint(ranking):
            print(f"  missed {request['request']!r}: {', '.join(ranking)}")
    print(f"{label}: top five {found}/{len(requests)}, first {first}/{len(requests)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("requests", type=Path)
    parser.add_argument("--misses", action="store_true", help="print each request that failed")
    parser.add_argument("--fastmcp", metavar="PYTHON", help="a Python that has fastmcp, to compare")
    parser.add_argument(
        "--setup", help="a function to call before Django's, such as nautobot.setup"
    )
    options = parser.parse_args()
    if options.setup:
        import_string(options.setup)()
    django.setup()
    from django_mcp import Server

    server = Server(catalog="search")
    lines = options.requests.read_text("utf-8").splitlines()
    requests = [json.loads(line) for line in lines if line.strip()]
    queries = [request["request"] for request in requests]
    report("search_tools", server, requests, search_here(server, queries), options.misses)
    if options.fastmcp:
        rankings = search_with_fastmcp(options.fastmcp, server, queries)
        report("fastmcp", server, requests, rankings, show_misses=False)


if __name__ == "__main__":
    main()
