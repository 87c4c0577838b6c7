"""Measure one bridge, in a process and an environment of its own. Prints JSON.

python -m benchmarks.bridge calls|list|first-call|first-list SECONDS
"""

import json
import resource
import sys
from dataclasses import asdict
from time import process_time
from typing import Any, NamedTuple

import django
from django.conf import settings

from benchmarks import interfaces
from benchmarks.requests import LEGACY, MODERN, Request, data_of, rest, result_of, rpc
from benchmarks.shop.data import ROWS, TOKEN, product

AUTHORIZATION = f"Token {TOKEN}"
RETRIEVE = rest("GET", "/api/products/1/", authorization=AUTHORIZATION)
NEW = product(-1)


class Dialect(NamedTuple):
    """The revision that a bridge speaks, and how it spells the three calls."""

    revision: str
    retrieve: tuple[str, dict[str, Any]]
    create: tuple[str, dict[str, Any]]
    rows: tuple[str, dict[str, Any]]


DIALECTS = {
    "django-mcp-routes": Dialect(
        MODERN,
        ("get_api_products__id", {"id": 1}),
        ("post_api_products", NEW),
        ("get_api_products", {}),
    ),
    "fastmcp": Dialect(
        MODERN, ("products_retrieve", {"id": 1}), ("products_create", NEW), ("products_list", {})
    ),
    "django-rest-framework-mcp": Dialect(
        LEGACY,
        ("retrieve_products", {"kwargs": {"pk": "1"}}),
        ("create_products", {"body": NEW}),
        ("list_products", {}),
    ),
    "frisian-mcp": Dialect(
        LEGACY,
        ("products_retrieve", {"id": 1}),
        ("products_create", NEW | {"price": float(NEW["price"]), "verify": True}),
        ("products_list", {}),
    ),
}


def connect() -> tuple[interfaces.Send, interfaces.Send]:
    """Return the ways to the REST API and to the bridge."""
    if settings.BRIDGE == "fastmcp":
        from benchmarks.fastmcp_bridge import connect_fastmcp

        return connect_fastmcp()
    send = interfaces.wsgi()
    return send, send


def message(method: str, params: dict[str, Any] | None = None) -> Request:
    revision = DIALECTS[settings.BRIDGE].revision
    return rpc(method, params, authorization=AUTHORIZATION, revision=revision)


def call(kind: str) -> Request:
    name, arguments = getattr(DIALECTS[settings.BRIDGE], kind)
    return message("tools/call", {"name": name, "arguments": arguments})


def is_same_row(expected: bytes, answer: bytes) -> bool:
    return bool(data_of(answer) == json.loads(expected))


def is_new_row(expected: bytes, answer: bytes) -> bool:
    return bool(data_of(answer)["sku"] == json.loads(expected)["sku"] == NEW["sku"])


def has_all_rows(expected: bytes, answer: bytes) -> bool:
    data = data_of(answer)
    rows = data["result"] if isinstance(data, dict) else data
    return rows == json.loads(expected) and len(rows) == ROWS


def has_all_tools(expected: bytes, answer: bytes) -> bool:
    return len(result_of(answer)["tools"]) >= settings.OPERATIONS


def warm(task: str, seconds: float) -> dict[str, Any]:
    from benchmarks.timing import Case, compare

    create = rest("POST", "/api/products/", NEW, authorization=AUTHORIZATION)
    rows = rest("GET", "/api/products/", authorization=AUTHORIZATION)
    cases = {
        "calls": [
            Case("retrieve", RETRIEVE, call("retrieve"), is_same_row),
            Case("create", create, call("create"), is_new_row),
            Case("rows", rows, call("rows"), has_all_rows),
        ],
        "list": [Case("list", RETRIEVE, message("tools/list"), has_all_tools)],
    }
    plain, bridged = connect()
    return {case.name: asdict(compare(case, plain, bridged, seconds)) for case in cases[task]}


def cold(task: str) -> dict[str, Any]:
    """Report what the process has cost by its first answer."""
    plain, bridged = connect()
    if settings.BRIDGE == "none":
        answer, check = plain(RETRIEVE), lambda _, answer: json.loads(answer)["id"] == 1
    elif task == "first-call":
        answer, check = bridged(call("retrieve")), is_same_row
    else:
        answer, check = bridged(message("tools/list")), has_all_tools
    cost = {"seconds": process_time(), "megabytes": _peak_megabytes()}
    if not check(plain(RETRIEVE), answer):
        raise AssertionError(answer[:500])
    return cost


def _peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 1024**2 if sys.platform == "darwin" else peak / 1024


if __name__ == "__main__":
    django.setup()
    task, seconds = sys.argv[1], float(sys.argv[2])
    print(json.dumps(cold(task) if task.startswith("first") else warm(task, seconds)))
