"""``_mcp``: what a result says of the parts that it lacks, and how much room that leaves."""

from msgspec import Raw

from django_mcp.protocol import codec
from django_mcp.protocol.codec import JSONObject
from django_mcp.tools.fragments import is_object, members_of
from django_mcp.tools.results.sequels import Sequel

KEY = "_mcp"
#: Where a member of that name goes if the view's own object has one.
OWN_KEY = "own"

#: The sizes of the values that were left out, by JSON Pointer.
Omitted = dict[str, int]

_HOW_TO_READ = "To read an omitted path, give it as _fields, with no _offset."
_FRAME = len(b'{"result":,"_mcp":}')
#: Enough for any one character, so that every result leads further.
_LEAST_ROOM = 16
#: What a report needs at most, apart from the arguments in it.
_REPORT_BYTES = 345


def as_object(value: bytes) -> bytes:
    """Put any value but an object under "result"."""
    return value if is_object(value) else b'{"result":%b}' % value


def attach(value: bytes, report: JSONObject, key: str | None = None) -> bytes:
    """Add a report to a value, which becomes an object, or else goes under ``key``."""
    members = members_of(as_object(value)) if key is None else {key: Raw(value)}
    if report and KEY in members:
        report = report | {OWN_KEY: members.pop(KEY)}
    return codec.encode(members | {KEY: report} if report else members)


class Reporter:
    """Reports on a run of the ``total`` rows, members or characters of one value."""

    def __init__(self, sequel: Sequel, cap: int, unit: str = "", total: int = 0) -> None:
        self._sequel = sequel
        self._cap = cap
        self._unit = unit
        self._total = total
        # Where the arguments take much of the cap, whatever is only advice gives way.
        arguments = len(codec.encode(sequel.again))
        self._advises = arguments + _REPORT_BYTES <= cap
        self._shows_read = 2 * arguments + _REPORT_BYTES <= cap
        self._cap += max(_LEAST_ROOM - self.room({}), 0)

    def room(self, omitted: Omitted) -> int:
        """Return the bytes left for the value, wherever the run starts and stops."""
        last = max(self._total - 1, 0)
        longest = max(
            len(codec.encode(self.report(last, stop, omitted))) for stop in (last, self._total)
        )
        return self._cap - _FRAME - longest

    def report(self, start: int, stop: int, omitted: Omitted) -> JSONObject:
        sequel, total = self._sequel, self._total
        notes = list(sequel.remarks)
        report: JSONObject = {}
        if start >= total and start:
            notes.append(f"The offset is past all {total} {self._unit}.")
        elif start or stop < total:
            notes.append(f"Holds {self._unit} {start + 1}-{stop} of {total}.")
        if stop >= total:
            if sequel.next_page is not None:
                report["next"] = sequel.next_page
        elif sequel.again is not None:
            report["next"] = sequel.again | {"_offset": stop}
            if self._advises:
                # The envelope's own link would skip the rest of this page.
                notes.append("Go on with _mcp.next.")
        elif sequel.instead:
            notes.append(sequel.instead)
        if omitted:
            report["omitted"] = omitted
            if sequel.again is not None:
                notes.append(_HOW_TO_READ if self._advises else "Read by _fields.")
                if self._shows_read:
                    report["read"] = sequel.again | {"_fields": [next(iter(omitted))]}
        return report | {"note": " ".join(notes)} if notes else report
