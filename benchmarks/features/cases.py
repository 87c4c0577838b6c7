"""Each feature beside the plain request that does the same work."""

import json
import random
from base64 import b64encode
from collections.abc import Iterator
from functools import partial
from typing import Any

from django.core.files.base import ContentFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from benchmarks import requests
from benchmarks.bridge import AUTHORIZATION, NEW, RETRIEVE, is_new_row, is_same_row
from benchmarks.requests import LEGACY, Request, data_of, result_of
from benchmarks.shop.data import product
from benchmarks.timing import Case, Check

rest = partial(requests.rest, authorization=AUTHORIZATION)
rpc = partial(requests.rpc, authorization=AUTHORIZATION)


def call(name: str, arguments: dict[str, Any], path: str = "/mcp/", **options: Any) -> Request:
    return rpc("tools/call", {"name": name, "arguments": arguments}, path=path, **options)


def is_same_error(expected: bytes, answer: bytes) -> bool:
    return bool(data_of(answer)["error"] == json.loads(expected))


def has_rows(fields: list[str] | None, *, cut: bool) -> Check:
    def check(expected: bytes, answer: bytes) -> bool:
        wanted, given = json.loads(expected)["results"], data_of(answer)["results"]
        wanted = [{key: row[key] for key in fields or row} for row in wanted]
        return bool(given) and given == wanted[: len(given)] and cut == (len(given) < len(wanted))

    return check


def calls() -> Iterator[Case]:
    retrieve, one = "get_api_products__id", {"id": 1}
    yield Case("Retrieve", RETRIEVE, call(retrieve, one), is_same_row)
    yield Case(
        "Retrieve, legacy client", RETRIEVE, call(retrieve, one, revision=LEGACY), is_same_row
    )
    wrapped = call("call_read_tool", {"name": retrieve, "arguments": one}, "/search/")
    yield Case("Retrieve through `call_read_tool`", RETRIEVE, wrapped, is_same_row)
    create = partial(rest, "POST", "/api/products/")
    yield Case("Create", create(NEW), call("post_api_products", NEW), is_new_row)
    yield Case(
        "Retrieve, authenticated twice", RETRIEVE, call(retrieve, one, "/twice/"), is_same_row
    )
    twice = call("post_api_products", NEW, "/twice/")
    yield Case("Create, authenticated twice", create(NEW), twice, is_new_row)
    missing = rest("GET", "/api/products/0/")
    yield Case("404", missing, call(retrieve, {"id": 0}), is_same_error)
    bad = NEW | {"price": "much"}
    yield Case(
        "400 from the serializer", create(bad), call("post_api_products", bad), is_same_error
    )
    yield Case(
        "Misspelt argument, against a retrieve",
        RETRIEVE,
        call(retrieve, {"ids": 1}),
        lambda _, answer: "Did you mean" in data_of(answer)["error"],
    )


def sizes() -> Iterator[Case]:
    for count in (100, 1000, 10_000):
        page, limit = rest("GET", f"/pages/?limit={count}"), {"limit": count}
        whole = call("pages", limit, "/whole/")
        yield Case(f"{count:,} rows, cap lifted", page, whole, has_rows(None, cut=False))
        if count > 100:
            yield Case(f"{count:,} rows, cut", page, call("pages", limit), has_rows(None, cut=True))
            narrowed = call("pages", limit | {"_fields": ["id", "sku"]}, "/whole/")
            yield Case(
                f"{count:,} rows, narrowed", page, narrowed, has_rows(["id", "sku"], cut=False)
            )
    for count in (100, 1000):
        rows = [product(number) for number in range(count)]
        plain, tool = rest("POST", "/validate/", rows), call("validate", {"body": rows})
        yield Case(f"A body of {count:,} rows", plain, tool, is_same_row)
    for kilobytes in (100, 1000):
        content = random.Random(0).randbytes(kilobytes * 1000)
        form = encode_multipart(BOUNDARY, {"file": ContentFile(content, "scan.pdf")})
        headers = {"Authorization": AUTHORIZATION, "Content-Type": MULTIPART_CONTENT}
        file = {"filename": "scan.pdf", "content_base64": b64encode(content).decode()}
        plain, tool = Request("POST", "/upload/", headers, form), call("upload", {"file": file})
        yield Case(f"Upload of {kilobytes:,} KB", plain, tool, is_same_row)


def beyond_tools() -> Iterator[Case]:
    yield Case(
        "Resource",
        rest("GET", "/sheets/1/"),
        rpc("resources/read", {"uri": "product://1"}),
        lambda expected, answer: result_of(answer)["contents"][0]["text"] == expected.decode(),
    )
    yield Case(
        "Prompt",
        rest("GET", "/adverts/1/"),
        rpc("prompts/get", {"name": "advertise", "arguments": {"id": "1"}}),
        lambda expected, answer: (
            result_of(answer)["messages"][0]["content"]["text"] == json.loads(expected)
        ),
    )
    watched = {"name": "slow", "arguments": {"id": 1}, "_meta": {"progressToken": 1}}
    yield Case(
        "Retrieve with progress", rest("GET", "/slow/1/"), rpc("tools/call", watched), is_same_row
    )
    yield Case(
        "Asking for confirmation, against a retrieve",
        RETRIEVE,
        call("checked", {"id": 1}),
        lambda _, answer: result_of(answer)["resultType"] == "input_required",
    )


def finding() -> Iterator[Case]:
    from django.conf import settings

    yield Case(
        f"`tools/list` of {settings.OPERATIONS:,}, against a retrieve",
        RETRIEVE,
        rpc("tools/list"),
        lambda _, answer: len(result_of(answer)["tools"]) >= settings.OPERATIONS,
    )
    yield Case(
        f"Search among {settings.OPERATIONS:,}, against a retrieve",
        RETRIEVE,
        call("search_tools", {"query": "add a product"}, "/search/"),
        lambda _, answer: data_of(answer)["tools"][0]["name"] == "post_api_products",
    )
    yield Case(
        f"`describe_tool` among {settings.OPERATIONS:,}, against a retrieve",
        RETRIEVE,
        call("describe_tool", {"name": "post_api_products"}, "/search/"),
        lambda _, answer: "sku" in data_of(answer)["inputSchema"]["properties"],
    )


GROUPS = {"calls": calls, "sizes": sizes, "beyond_tools": beyond_tools, "finding": finding}
