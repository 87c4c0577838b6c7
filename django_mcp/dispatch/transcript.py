"""An inner request and its answer, written out for a person to read. It holds no credentials."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from django.http.request import HttpHeaders

from django_mcp.dispatch.response import InnerResponse

HIDDEN = "(hidden)"
LONGEST_BODY = 20_000

# A project may call its credentials anything, so only headers known to hold none are shown.
_HARMLESS = re.compile(
    r"accept(-\w+)?|content-(type|length|language)|host|origin|user-agent|allow|vary|etag"
    r"|cache-control|retry-after|last-modified|traceparent|x-forwarded-(for|host|port|proto)"
    r"|x-(request-id|frame-options|content-type-options)|[\w-]+-policy",
    re.IGNORECASE,
)
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@dataclass(frozen=True, slots=True, kw_only=True)
class Transcript:
    """``str()`` gives it as text, and ``dataclasses.asdict()`` as plain data."""

    method: str
    #: The path and the query, percent-encoded.
    target: str
    headers: dict[str, str]
    body: str
    status: int
    reason: str
    #: The response's body is left out: it may be a debug page, which no result passes on.
    response_headers: dict[str, str]

    @classmethod
    def of(cls, response: InnerResponse) -> Self:
        request = response.request
        return cls(
            method=request.plan.method,
            target=request.get_full_path(),
            headers=_without_secrets(HttpHeaders(request.META)),
            body=_readable(request.plan.body),
            status=response.status,
            reason=response.original.reason_phrase,
            response_headers=_without_secrets(response.original.headers),
        )

    def __str__(self) -> str:
        sent = [f"{self.method} {self.target}", *_lines(self.headers)]
        if self.body:
            sent += ["", *self.body.split("\n")]
        answered = [f"{self.status} {self.reason}", *_lines(self.response_headers)]
        lines = [*(f"> {line}" for line in sent), *(f"< {line}" for line in answered)]
        return printable("\n".join(lines))


def printable(text: str) -> str:
    """Spell out the control characters, which a terminal would take for commands."""
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _lines(headers: Mapping[str, str]) -> list[str]:
    return [f"{name}: {value}" for name, value in headers.items()]


def _without_secrets(headers: Mapping[str, str]) -> dict[str, str]:
    return {name: value if _HARMLESS.fullmatch(name) else HIDDEN for name, value in headers.items()}


def _readable(body: bytes) -> str:
    text = body[:LONGEST_BODY].decode(errors="replace").replace("\r\n", "\n")
    return text if len(body) <= LONGEST_BODY else f"{text}\n… ({len(body):,} bytes in all)"
