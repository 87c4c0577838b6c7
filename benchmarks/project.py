"""Time calls inside any project that serves /mcp/. It only reads.

    DJANGO_MCP_AUTHORIZATION="Token ..." python -m benchmarks.project /api/books/ "find a book"

Run it with the project's own Python and settings, with "localhost" in ALLOWED_HOSTS and with
enough tools for the search catalog. The path is that of a paginated list with `id` in each row.
"""

import argparse
import json
import os
from collections.abc import Iterator
from functools import partial
from typing import Any

from django.utils.module_loading import import_string

from benchmarks import interfaces, requests
from benchmarks.matrix import print_matrix
from benchmarks.requests import Request, data_of, result_of
from benchmarks.timing import Case


def cases(path: str, query: str, authorization: str) -> Iterator[Case]:
    from django_mcp.server import default_server

    get = partial(requests.rest, "GET", authorization=authorization)
    rpc = partial(requests.rpc, authorization=authorization)
    tools = default_server().catalog().tools.values()
    names = {tool.route.path: tool.name for tool in tools if tool.route.method == "GET"}

    def call(name: str, arguments: dict[str, Any]) -> Request:
        return rpc("tools/call", {"name": name, "arguments": arguments})

    def has_first_rows(expected: bytes, answer: bytes) -> bool:
        wanted, given = (
            [row["id"] for row in page["results"]]
            for page in (json.loads(expected), data_of(answer))
        )
        return bool(given) and given == wanted[: len(given)]

    first = json.loads(interfaces.wsgi()(get(path)))["results"][0]["id"]
    yield Case(
        "Retrieve",
        get(f"{path}{first}/"),
        call(names[f"{path}{{id}}/"], {"id": first}),
        lambda expected, answer: data_of(answer) == json.loads(expected),
    )
    yield Case("A page, under the cap", get(path), call(names[path], {}), has_first_rows)
    yield Case(
        "A page, narrowed", get(path), call(names[path], {"_fields": ["id"]}), has_first_rows
    )
    discover = rpc("server/discover")
    yield Case(
        "`tools/list`, against `server/discover`",
        discover,
        rpc("tools/list"),
        lambda _, answer: "search_tools" in [tool["name"] for tool in result_of(answer)["tools"]],
    )
    yield Case(
        "Search, against `server/discover`",
        discover,
        call("search_tools", {"query": query}),
        lambda _, answer: names[path] in [tool["name"] for tool in data_of(answer)["tools"]],
    )
    yield Case(
        "`describe_tool`, against `server/discover`",
        discover,
        call("describe_tool", {"name": names[path]}),
        lambda _, answer: data_of(answer)["name"] == names[path],
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.project")
    parser.add_argument("path")
    parser.add_argument("query", help="a search that finds that list")
    parser.add_argument(
        "--setup", default="django.setup", help="the function that starts the project"
    )
    options = parser.parse_args()
    import_string(options.setup)()
    authorization = os.environ["DJANGO_MCP_AUTHORIZATION"]
    found = cases(options.path, options.query, authorization)
    print_matrix(options.path, found, authorization, seconds=2)


if __name__ == "__main__":
    main()
