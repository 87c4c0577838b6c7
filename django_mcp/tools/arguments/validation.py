"""Checking values against JSON Schema."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import msgspec

from django_mcp.exceptions import ArgumentError
from django_mcp.schema.records import Schema

_LONGEST_PROBLEM = 400
_NOTES = {"type", "description", "title"}
_EXACT_TYPES: dict[str, set[type]] = {
    "string": {str},
    "integer": {int},
    "number": {int, float},
    "boolean": {bool},
}


class Validator:
    """Build one for each schema and keep it: that is most of what validation costs."""

    def __init__(self, schema: Schema) -> None:
        from referencing import Registry

        # With a registry of its own, it never fetches a reference from the network.
        self._validator = _validator_class()(schema, registry=Registry())

    def accepts(self, value: Any) -> bool:
        return bool(self._validator.is_valid(value))

    def check(self, value: Any, label: str) -> None:
        from jsonschema.exceptions import best_match

        try:
            first = next(self._validator.iter_errors(value), None)
        except (ArithmeticError, TypeError):
            # multipleOf divides, and a float cannot divide every number.
            raise ArgumentError(f"{label} holds a number with too many digits.") from None
        if first is not None:
            error = best_match([first])
            where = "".join(f"[{step!r:.80}]" for step in error.absolute_path)
            problem = error.message
            if len(problem) > _LONGEST_PROBLEM:
                half = _LONGEST_PROBLEM // 2
                problem = f"{problem[:half]} … {problem[-half:]}"
            raise ArgumentError(f"{label}{where}: {problem}.")


@cache
def _validator_class() -> Any:
    """Return jsonschema's validator, with two keywords made quick for long arrays."""
    from jsonschema import Draft202012Validator, ValidationError, validators

    stock_items = Draft202012Validator.VALIDATORS["items"]

    def items(validator: Any, each: Any, value: Any, schema: Schema) -> Iterator[Any]:
        if type(value) is list and type(each) is dict and each.keys() <= _NOTES:
            exact = _EXACT_TYPES.get(str(each.get("type")), set())
            if "type" not in each or exact.issuperset(map(type, value)):
                return
        yield from stock_items(validator, each, value, schema)

    def unique_items(validator: Any, unique: Any, value: Any, schema: Schema) -> Iterator[Any]:
        # The stock one compares every pair of objects.
        if unique and type(value) is list:
            distinct = {msgspec.json.encode(item, order="sorted") for item in value}
            if len(distinct) < len(value):
                yield ValidationError("its items must differ from each other")

    keywords = {"items": items, "uniqueItems": unique_items}
    return validators.extend(Draft202012Validator, keywords)  # type: ignore[no-untyped-call]
