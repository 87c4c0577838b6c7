"""How two manifests differ, tool by tool, in a form that a reviewer can read."""

import json
from collections.abc import Iterator
from typing import Any

from django.core.management.color import Style

from django_mcp.protocol.codec import JSONObject

_ABSENT = object()


def differences(before: list[JSONObject], after: list[JSONObject], style: Style) -> list[str]:
    old, new = ({tool["name"]: tool for tool in tools} for tools in (before, after))
    lines = [f"- {name} (removed)" for name in old if name not in new]
    lines += [f"+ {name} (added, {_effect(new[name])})" for name in new if name not in old]
    kept = [name for name in new if name in old]
    for name in kept:
        if changes := list(_changes(old[name], new[name], ())):
            lines += [f"~ {name}", *(f"    {change}" for change in changes)]
    if kept != [tool["name"] for tool in before if tool["name"] in new]:
        lines.append("~ The order of the tools has changed.")
    paints = {"-": style.ERROR, "+": style.SUCCESS, "~": style.MIGRATE_LABEL}
    return [paints[line.lstrip()[0]](line) for line in lines]


def _effect(tool: JSONObject) -> str:
    return "reads" if tool["annotations"].get("readOnlyHint") else "writes"


def _changes(old: Any, new: Any, keys: tuple[str, ...]) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _changes(old.get(key, _ABSENT), new.get(key, _ABSENT), (*keys, key))
    elif (was := _written(old)) != (now := _written(new)):
        for sign, text in (("-", was), ("+", now)):
            if text:
                yield f"{sign} {'.'.join(keys)}: {text}"


def _written(value: Any) -> str:
    # Compared as JSON, in which true is not 1.
    return "" if value is _ABSENT else json.dumps(value, ensure_ascii=False, sort_keys=True)
