"""Check the search catalog's sizes in any project, and that describe_tool loses no argument.

DJANGO_SETTINGS_MODULE=shop.settings python benchmarks/search/sizes.py
"""

import argparse
import json
import re
import statistics

import django
from django.utils.module_loading import import_string


def size(value):
    return len(json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode())


def resolved(schema, shared):
    """Follow a reference, whether it is written in full or in shorthand."""
    line = (schema.get("$ref") or schema.get("type")) if isinstance(schema, dict) else schema
    own = schema if isinstance(schema, dict) else {}
    if reference := re.match(r"\[*#/\$defs/(\d+)", str(line)):
        return own | resolved(shared[reference[1]], shared)
    return own


def argument_paths(schema, shared, above=()):
    """Yield every argument at any depth, with references followed and families unfolded."""
    schema = resolved(schema, shared)
    members = dict(schema.get("properties", {}))
    for pattern, member in schema.get("patternProperties", {}).items():
        members |= dict.fromkeys(pattern.strip("^()$").split("|"), member)
    for name, member in members.items():
        stem = name.removesuffix("__*")
        if stem == name:
            yield (*above, name)
        for suffix in " ".join(resolved(member, shared).get("suffixes", ())).split():
            yield (*above, stem + suffix)
        yield from argument_paths(member, shared, (*above, name))
    inner = [schema.get("items"), schema.get("additionalProperties"), *schema.get("anyOf", ())]
    for part in filter(None, inner):
        yield from argument_paths(part, shared, above)


def arguments_of(definition):
    schema = definition["inputSchema"]
    return set(argument_paths(schema, schema.get("$defs", {})))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--setup", help="a function to call before Django's")
    options = parser.parse_args()
    if options.setup:
        import_string(options.setup)()
    django.setup()
    from django_mcp import Server

    server = Server(catalog="search")
    print(f"tools/list: {size({'tools': server.list_tools()}):,} bytes")
    whole, described, condensed, shortened, lost = [], [], 0, 0, 0
    for definition in server.manifest()["tools"]:
        answer = server.call_tool("describe_tool", {"name": definition["name"]})
        answer = answer["structuredContent"]
        whole.append(size(definition))
        described.append(size(answer))
        condensed += "short for a schema" in answer.get("legend", "")
        shortened += "_mcp" in answer
        lost += arguments_of(answer) != arguments_of(definition)
    for label, sizes in (("definitions", whole), ("describe_tool", described)):
        median = statistics.median(sizes)
        print(f"{label}: median {median:,.0f}, largest {max(sizes):,}, total {sum(sizes):,} bytes")
    print(f"of {len(whole):,} tools, {condensed} in shorthand and {shortened} shortened")
    print(f"tools whose arguments differ: {lost}")


if __name__ == "__main__":
    main()
