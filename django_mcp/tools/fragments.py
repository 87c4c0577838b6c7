"""Taking compact JSON apart without decoding its values, so that every digit survives."""

from typing import Any, TypedDict

from msgspec import Raw
from msgspec.json import Decoder

from django_mcp.exceptions import ArgumentError, quoted
from django_mcp.protocol.codec import MAX_DEPTH

Fragment = Raw | bytes

#: The JSON Pointer of a whole answer. With the "#", no pointer looks like the name of a field.
ROOT = "#"

_BRACE, _BRACKET = b"{["

members_of = Decoder(dict[str, Raw]).decode
items_of = Decoder(list[Raw]).decode


def record(members: dict[str, Any]) -> Any:
    """Return a type that decodes these members of an object, in its order, and skips the rest."""
    return TypedDict("Record", members, total=False)  # type: ignore[operator]


def is_object(value: Fragment) -> bool:
    return memoryview(value)[0] == _BRACE


def is_array(value: Fragment) -> bool:
    return memoryview(value)[0] == _BRACKET


def is_pointer(name: str) -> bool:
    return name == ROOT or name.startswith(ROOT + "/")


def below(pointer: str, *keys: str | int) -> str:
    return "/".join([pointer, *(str(key).replace("~", "~0").replace("/", "~1") for key in keys)])


def resolve(value: Fragment, pointer: str) -> Fragment:
    # Each step reads again all that is below it.
    if pointer.count("/") > MAX_DEPTH:
        raise ArgumentError(f"A path in '_fields' can have at most {MAX_DEPTH} steps.")
    for step in pointer.split("/")[1:]:
        children: dict[str, Raw] = {}
        if is_object(value):
            children = members_of(value)
        elif is_array(value):
            children = {str(index): item for index, item in enumerate(items_of(value))}
        key = step.replace("~1", "/").replace("~0", "~")
        if key not in children:
            raise ArgumentError(
                f"The answer has nothing at {quoted(pointer)}: there is no {quoted(key)}."
            )
        value = children[key]
    return value
