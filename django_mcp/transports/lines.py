"""Reading one message to a line, within a limit."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from django_mcp.protocol import codec
from django_mcp.protocol.errors import INVALID_REQUEST, ProtocolError

_EDGE = 512
_VERSION = rb'\s*"jsonrpc"\s*:\s*"2\.0"\s*'
_ID = rb'\s*"id"\s*:\s*(-?\d+|"[^"\\]*")\s*'
_FIRST_ID = re.compile(rb"\A\s*\{(?:%b,)?%b," % (_VERSION, _ID))
_LAST_ID = re.compile(rb",%b(?:,%b)?\}\s*\Z" % (_ID, _VERSION))


def read_lines(reader: BinaryIO, limit: int) -> Iterator[bytes | ProtocolError]:
    """Yield each line that is not blank, or the error for one that is too long to keep."""
    while line := reader.readline(limit + len(b"\r\n")):
        if len(line.removesuffix(b"\n").removesuffix(b"\r")) > limit:
            problem = f"A message may have {limit:,} bytes at most."
            edges = line[:_EDGE] + _skip_to_end(reader, line)
            yield ProtocolError(INVALID_REQUEST, problem, request_id=salvage_id(edges))
        elif not line.isspace():
            yield line


def salvage_id(line: bytes) -> int | str | None:
    """Find the id of an unreadable message where clients write it, first or last.

    On a pipe, a client that is not told which request failed waits for it until it times out.
    """
    found = _FIRST_ID.search(line[:_EDGE]) or _LAST_ID.search(line[-_EDGE:])
    try:
        return codec.decode(found[1]) if found else None
    except ValueError:
        return None


def _skip_to_end(reader: BinaryIO, start: bytes) -> bytes:
    """Drop the rest of a line, and return its last bytes."""
    tail = start[-_EDGE:]
    while not tail.endswith(b"\n") and (more := reader.readline(1 << 16)):
        tail = (tail + more)[-_EDGE:]
    return tail
