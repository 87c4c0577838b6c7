"""What each tool does, told from its method, its path and its neighbours."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Literal, NamedTuple

from django_mcp.catalog.search import english
from django_mcp.catalog.search.words import words_of
from django_mcp.tools.tool import Tool

Kind = Literal["list", "retrieve", "create", "update", "delete", "act"]
#: The segments of a path.
Path = tuple[str, ...]

_BY_METHOD: dict[str, Kind] = {"PUT": "update", "PATCH": "update", "DELETE": "delete"}
_BY_DEEDS: dict[frozenset[str], Kind] = {
    frozenset([kind]): kind for kind in ("create", "update", "delete")
}


class Form(NamedTuple):
    kind: Kind
    #: A PUT beside a PATCH.
    replaces: bool
    #: A write to a whole collection beside the one to a member, or a path that says "bulk".
    in_bulk: bool


def is_parameter(segment: str) -> bool:
    return "{" in segment


def forms_of(paths: Mapping[Tool, Path]) -> dict[Tool, Form]:
    # The methods at each path, and those at its members.
    here: dict[Path, set[str]] = defaultdict(set)
    below: dict[Path, set[str]] = defaultdict(set)
    for tool, path in paths.items():
        here[path].add(tool.route.method)
        if path and is_parameter(path[-1]):
            below[path[:-1]].add(tool.route.method)
    return {tool: _form(tool, path, here[path], below[path]) for tool, path in paths.items()}


def _form(tool: Tool, path: Path, here: set[str], below: set[str]) -> Form:
    method, last = tool.route.method, "".join(path[-1:])
    says_bulk = not english.BULK.isdisjoint(words_of(last))
    return Form(
        kind=_kind(tool, last, here),
        replaces=method == "PUT" and "PATCH" in here,
        in_bulk=(method in _BY_METHOD and method in below) or says_bulk,
    )


def _kind(tool: Tool, last_segment: str, methods_here: set[str]) -> Kind:
    method, action = tool.route.method, tool.route.plain_action
    if tool.read_only:
        return "retrieve" if is_parameter(last_segment) else "list"
    if method in _BY_METHOD:
        return _BY_METHOD[method]
    if action == "create" or (method == "POST" and "GET" in methods_here):
        return "create"
    # A POST to orders/{id}/remove_item/ says what it does in words.
    said = [word for word in words_of(last_segment) if word not in english.BULK][:1]
    # So does its handler, if that is add_item. A method's name, such as post, does not.
    said += [word for word in words_of(action)[:1] if word != method.lower()]
    return _BY_DEEDS.get(next(filter(None, map(english.DEEDS.get, said)), frozenset()), "act")
