"""``_mcp``: what a result says of the parts that it lacks, and how much room that leaves."""

from msgspec import Raw

from django_mcp.protocol import codec
from django_mcp.protocol.codec import JSONObject
from django_mcp.tools.fragments import is_object, members_of
from django_mcp.tools.sequels import Sequel

KEY = "_mcp"
#: Where a member of that name goes if the view's own object has one.
OWN_KEY = "own"

#: The sizes of the values that were left out, by JSON Pointer.
Omitted = dict[str, int]

_FRAME = len(b'{"result":,"_mcp":}')
_LEAST_ROOM = 80
#: What a report needs at most, apart from the arguments in it.
_REPORT_BYTES = 345


def attach(value: bytes, report: JSONObject, key: str | None = None) -> bytes:
    """Add a report to an object. Any other value goes under "result", or any at all under a key."""
    if key is not None or not is_object(value):
        members = {key or "result": Raw(value)}
    elif not report:
        return value
    else:
        members = members_of(value)
    if KEY in members:
        report = report | {OWN_KEY: members.pop(KEY)}
    return codec.encode(members | {KEY: report} if report else members)


class Reporter:
    """Reports on a run of the ``total`` rows, members or characters of one value."""

    def __init__(self, sequel: Sequel, cap: int, unit: str = "", total: int = 0) -> None:
        self._sequel = sequel
        self._cap = cap
        self._unit = unit
        self._total = total
        self._shows_read = 2 * len(codec.encode(sequel.again)) + _REPORT_BYTES <= cap
        if (room := self.room({})) < _LEAST_ROOM:
            # The arguments alone fill the cap. A result that could lead nowhere would be worse.
            self._cap += cap // 2 - room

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
            # The envelope's own link would skip the rest of this page.
            notes.append("Go on with _mcp.next.")
        if omitted:
            report["omitted"] = omitted
            if sequel.again is not None:
                notes.append("To read an omitted path, give it as _fields, with no _offset.")
                if self._shows_read:
                    report["read"] = sequel.again | {"_fields": [next(iter(omitted))]}
        return report | {"note": " ".join(notes)} if notes else report
