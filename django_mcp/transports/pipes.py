"""Taking stdin and stdout away from the project, so that only messages use them."""

import io
import os
import sys
from functools import cache
from typing import BinaryIO


@cache
def claim_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Return the real input and output. From now on, whatever is printed goes to stderr.

    Done to the descriptors, which also catches C code, child processes and kept handles.
    """
    reader, writer = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    # Only now, so that what was printed during start-up and is still buffered is diverted too.
    sys.stdout.flush()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # As stderr is: clients start us with hardly any locale, which must not fail a print().
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    with open(os.devnull, "rb") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)
    return reader, writer
