"""Reading each list, and the detail of its first row, both as a tool and over REST."""

import json
import re
from collections import defaultdict, deque
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

from django.db import connections, transaction
from django.test import Client
from django.urls import Resolver404, resolve

from django_mcp import Caller
from django_mcp.exceptions import ArgumentError

SAME, UNSTABLE, DIFFERENT = "same", "same but for what changes between REST requests", "different"


class Answer(NamedTuple):
    #: 200 stands for any success, as a tool's result tells no more.
    status: int
    #: None where the answer is not JSON, or is an error that tools do not repeat.
    data: Any


class Reading(NamedTuple):
    tool: Any
    kind: str
    verdict: str
    rest: Answer
    result: Answer


class Reader:
    def __init__(self, server, base_url, headers, given):
        self.server = server
        self.caller = Caller.local(headers=headers, base_url=base_url)
        self.base = urlsplit(base_url)
        self.headers = {"Host": self.base.netloc, **headers}
        #: Values for any parameter of that name that a list takes.
        self.given = given
        tools = [tool for tool in server.catalog().tools.values() if not tool.fault]
        self.reads = [tool for tool in tools if tool.route.method == "GET" and tool.read_only]
        self.details = defaultdict(list)
        for tool in self.reads:
            self.details[_parent(tool)].append(tool)
        self.lists = [
            tool for tool in self.reads if tool.operation.is_list or _shape(tool) in self.details
        ]

    def readings(self):
        """Read the lists that need no row, and then those that each first row leads to."""
        waiting = list(self.lists)
        known = deque([("", [])])
        while known:
            prefix, values = known.popleft()
            for tool in [t for t in waiting if self._can_read(t, prefix, values)]:
                waiting.remove(tool)
                yield (reading := self._read(tool, "list", values))
                for detail in self.details.get(_shape(tool), ()):
                    row = [*values, _key_of_first_row(reading.rest, detail)]
                    if row[-1] is not None and self._can_read(detail, prefix, row):
                        yield self._read(detail, "detail", row)
                        known.append((_shape(detail), row))

    def _can_read(self, tool, prefix, values):
        return (
            _shape(tool).startswith(prefix)
            and len(tool.route.parameters) == len(values)
            and (not values or _fits(tool.route, values))
            and all(p.name in self.given for p in _query(tool) if p.required)
        )

    def _read(self, tool, kind, values):
        path = _path_values(tool.route, values)
        query = {p.name: self.given[p.name] for p in _query(tool) if p.name in self.given}
        rest, result = self._request(tool.route, path, query), self._call(tool, path, query)
        if rest == result or (rest.status == result.status and rest.data is None):
            return Reading(tool, kind, SAME, rest, result)
        again = self._request(tool.route, path, query)
        unstable = rest.status == result.status and _agrees(result.data, rest.data, again.data)
        return Reading(tool, kind, UNSTABLE if unstable else DIFFERENT, rest, result)

    def _request(self, route, path, query):
        versioning = route.versioning
        headers = self.headers | versioning.host_headers({"HTTP_HOST": self.base.netloc})
        headers["Accept"] = f"application/json{versioning.accept}, */*{versioning.accept}"
        with _rolled_back():
            response = Client(raise_request_exception=False).get(
                quote(route.template.fill({**path, **versioning.path})),
                {**query, **versioning.query},
                headers=headers,
                secure=self.base.scheme == "https",
                SCRIPT_NAME=self.base.path.rstrip("/"),
            )
            content = response.getvalue()
        status = 200 if response.status_code < 300 else response.status_code
        is_json = "json" in response.get("Content-Type", "") and content and status < 500
        return Answer(status, json.loads(content) if is_json else None)

    def _call(self, tool, path, query):
        arguments = {}
        for location, values in (("path", path), ("query", query)):
            for name, value in values.items():
                *outer, key = tool.binder.layout.address_of(location, name)
                (arguments.setdefault(outer[0], {}) if outer else arguments)[key] = value
        with _rolled_back():
            result = self.server.call_tool(tool.name, arguments, self.caller)
        try:
            data = json.loads(result["content"][0]["text"])
        except (LookupError, ValueError):
            return Answer(200, None)
        if result.get("isError"):
            return Answer(data["status"], data["error"])
        if isinstance(data, dict):
            noted = data.pop("_mcp", None) is not None
            if data.keys() == {"result"} and (noted or "outputSchema" in tool.definition):
                data = data["result"]
        return Answer(200, data)


@contextmanager
def _rolled_back():
    """Undo whatever a GET writes, such as a token's time of last use."""
    with ExitStack() as stack:
        for alias in connections:
            stack.enter_context(transaction.atomic(using=alias))
            stack.callback(transaction.set_rollback, True, using=alias)
        yield


def _agrees(value, first, second):
    """Whether a value matches two REST answers wherever they match each other."""
    trio = (value, first, second)
    if all(isinstance(item, dict) for item in trio) and first.keys() == second.keys():
        return value.keys() == first.keys() and all(
            _agrees(value[key], first[key], second[key]) for key in value
        )
    if all(isinstance(item, list) for item in trio) and len(first) == len(second):
        return len(value) == len(first) and all(map(_agrees, *trio))
    return value == first or (first != second and type(value) is type(first))


def _path_values(route, values):
    return dict(zip(route.parameters, map(str, values), strict=True))


def _fits(route, values):
    """Whether the values lead to this route, and not to one like it that looks up by name, say."""
    try:
        path = route.template.fill({**_path_values(route, values), **route.versioning.path})
        return route.accepts(resolve(path))
    except (ArgumentError, Resolver404):
        return False


def _shape(tool):
    return re.sub(r"\{\w+\}", "{}", tool.route.path).rstrip("/")


def _parent(tool):
    parent, _, last = _shape(tool).rpartition("/")
    return parent if last == "{}" else None


def _query(tool):
    return [p for p in tool.operation.parameters if p.location == "query"]


def _key_of_first_row(answer, detail):
    rows = answer.data if answer.status == 200 else None
    if isinstance(rows, dict):
        rows = next((value for value in rows.values() if isinstance(value, list)), None)
    if not (isinstance(rows, list) and rows and isinstance(rows[0], dict)):
        return None
    *_, parameter = detail.route.parameters.values()
    names = (parameter, detail.route.setting("lookup_field"), "pk", "id")
    return next((rows[0][name] for name in names if rows[0].get(name) is not None), None)
