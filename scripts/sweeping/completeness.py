"""Comparing the tools with drf-spectacular's own schema of the whole API."""

import re
from collections import defaultdict

from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.settings import spectacular_settings
from rest_framework.settings import api_settings

from django_mcp.routes.handlers import reads_body

from .portability import subschemas

ENDPOINT = "x-sweep-endpoint"


def documented_operations(catalog):
    """Return the whole schema, and each of its operations as (label, operation, route or None)."""

    class TracingGenerator(spectacular_settings.DEFAULT_GENERATOR_CLASS):
        # Settings and hooks rewrite paths, so each operation is tied to its view as it is made.
        def parse(self, request, public):
            self._initialise_endpoints()
            self.every_endpoint, paths = self.endpoints, defaultdict(dict)
            for number, endpoint in enumerate(self.every_endpoint):
                self.endpoints = [endpoint]
                for path, item in super().parse(request, public).items():
                    paths[path].update({key: op | {ENDPOINT: number} for key, op in item.items()})
            self.endpoints = self.every_endpoint
            return dict(paths)

    generator = TracingGenerator(api_version=catalog.options.api_version)
    with GENERATOR_STATS.silence():
        document = generator.get_schema(public=True)
    routes = defaultdict(list)
    for route in catalog.routes:
        routes[route.method, route.callback].append(route)

    def route_of(operation):
        if ENDPOINT not in operation:
            return None
        _, source, method, callback = generator.every_endpoint[operation[ENDPOINT]]
        # The document's source has a language prefix, and ours has none.
        fitting = [r for r in routes[method, callback] if source.endswith(r.template.source)]
        return max(fitting, key=lambda route: len(route.template.source), default=None)

    return document, [
        (f"{method.upper()} {path}", operation, route_of(operation))
        for path, item in document["paths"].items()
        for method, operation in item.items()
        if method in ("get", "post", "put", "patch", "delete")
    ]


def losses(tool, operation, document):
    """List the inputs of a documented operation that its tool lacks, or does not explain."""
    published = _words(
        " ".join(s.get("description", "") for s, _ in subschemas(tool.definition["inputSchema"]))
    )
    taken = {(parameter.location, parameter.name) for parameter in tool.operation.parameters}
    taken |= {("body", name) for name in _fields(_body_schema(tool), {})}
    found = []
    for (location, name), entry in _documented_inputs(tool, operation, document, taken).items():
        # drf-spectacular appends the labels of choices, which tools put more briefly.
        description = re.split(r"^\* `", entry.get("description", ""), flags=re.MULTILINE)[0]
        if (location, name) not in taken:
            found.append(f"the {location} input {name!r} is missing")
        elif _words(description) not in published:
            found.append(f"the {location} input {name!r} has lost its description")
    return found


def doubts_body(tool):
    """Whether the tool leaves its body open, for an envelope or for a view that reads its own."""
    body = tool.operation.body
    return body is not None and (body.enveloped or (not body.declared and reads_body(tool.route)))


def _body_schema(tool):
    return tool.operation.body.schema if tool.operation.body else {}


def _documented_inputs(tool, operation, document, taken):
    inputs = {}
    # The server chooses the renderer and the version; describe_route may replace the rest.
    chosen = {api_settings.URL_FORMAT_OVERRIDE, *tool.route.versioning.query}
    if tool.mark.query is None:
        parameters = [_follow(entry, document) for entry in operation.get("parameters", ())]
        inputs |= {
            ("query", entry["name"]): entry
            for entry in parameters
            if entry["in"] == "query" and entry["name"] not in chosen
        }
    if tool.mark.body is None and tool.route.method != "GET" and not doubts_body(tool):
        content = _follow(operation.get("requestBody", {}), document).get("content", {})
        encodings = [
            {("body", name): f for name, f in _fields(entry.get("schema", {}), document).items()}
            for entry in content.values()
        ]
        # The encodings of a body are alternatives, and a tool needs only one.
        inputs |= min(encodings, key=lambda fields: len(fields.keys() - taken), default={})
    return inputs


def _fields(schema, document):
    """Collect the writable fields of an object, of a list's items or of a union's arms."""
    schema = _follow(schema, document)
    fields = {
        name: field
        for name, field in schema.get("properties", {}).items()
        if not field.get("readOnly")
    }
    parts = [part for key in ("allOf", "anyOf", "oneOf") for part in schema.get(key, ())]
    for part in [*parts, *filter(None, [schema.get("items")])]:
        fields |= _fields(part, document)
    return fields


def _follow(node, document):
    if "$ref" not in node:
        return node
    *_, section, name = node["$ref"].split("/")
    return document.get("components", {}).get(section, {}).get(name, {})


def _words(text):
    return " ".join(text.split())
