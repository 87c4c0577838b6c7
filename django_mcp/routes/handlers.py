"""What a handler's own code shows of its inputs, where nothing declares them."""

import dis
import inspect
from itertools import pairwise
from typing import Any

_BODY_ATTRIBUTES = ("data", "POST", "FILES")


def mentions(function: Any, *names: str) -> bool:
    """Whether a function uses an attribute or a global of any of these names."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    return code is not None and not set(names).isdisjoint(code.co_names)


def reads_body(function: Any) -> bool:
    """Whether a function says ``request.data``, and not merely ``serializer.data``."""
    if not mentions(function, *_BODY_ATTRIBUTES):
        return False
    # An instruction may load two variables at once, and then the last is on top.
    names = (
        step.argval[-1] if step.argval and isinstance(step.argval, tuple) else step.argval
        for step in dis.get_instructions(inspect.unwrap(function))
    )
    return any(owner == "request" and name in _BODY_ATTRIBUTES for owner, name in pairwise(names))
