"""Checking values against JSON Schema."""

from typing import Any

from django_mcp.exceptions import ArgumentError
from django_mcp.schema.records import Schema

_LONGEST_PROBLEM = 400


class Validator:
    """Build one for each schema and keep it: that is most of what validation costs."""

    def __init__(self, schema: Schema) -> None:
        from jsonschema import Draft202012Validator
        from referencing import Registry

        # With a registry of its own, it never fetches a reference from the network.
        self._validator = Draft202012Validator(schema, registry=Registry())

    def accepts(self, value: Any) -> bool:
        return self._validator.is_valid(value)

    def check(self, value: Any, label: str) -> None:
        from jsonschema.exceptions import best_match

        first = next(self._validator.iter_errors(value), None)
        if first is not None:
            error = best_match([first])
            where = "".join(f"[{step!r}]" for step in error.absolute_path)
            problem = error.message
            if len(problem) > _LONGEST_PROBLEM:
                half = _LONGEST_PROBLEM // 2
                problem = f"{problem[:half]} … {problem[-half:]}"
            raise ArgumentError(f"{label}{where}: {problem}.")
