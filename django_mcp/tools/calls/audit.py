"""Telling the ``django_mcp.calls`` logger and ``call_finished`` how a call ended."""

import logging
from typing import Literal
from urllib.parse import quote

from django_mcp.exceptions import LONGEST_QUOTE
from django_mcp.signals import call_finished
from django_mcp.tools.calls.call import Call
from django_mcp.tools.calls.exchange import Exchange

Outcome = Literal["ok", "error", "input_required"]

logger = logging.getLogger("django_mcp")
call_log = logging.getLogger("django_mcp.calls")

_LINE = (
    "%(mcp_kind)s %(mcp_name)s user=%(mcp_user)s status=%(mcp_status)d outcome=%(mcp_outcome)s "
    "duration_ms=%(mcp_duration_ms).1f request_id=%(mcp_request_id)s"
)


def is_audited() -> bool:
    return bool(call_finished.receivers) or call_log.isEnabledFor(logging.INFO)


def report(exchange: Exchange, status: int, outcome: Outcome, duration: float = 0.0) -> None:
    """Report the exchange's call, if it is one. Nothing that goes wrong here can fail it."""
    call = exchange.call
    if call is None or not is_audited():
        return
    try:
        user = call.user
        fields = {
            "mcp_kind": call.kind,
            "mcp_name": _word(call.name),
            "mcp_user": _word(getattr(user, "pk", None)),
            "mcp_status": status,
            "mcp_outcome": outcome,
            "mcp_duration_ms": round(duration * 1000, 3),
            "mcp_request_id": _word(call.request_id),
        }
        call_log.info(_LINE, fields, extra=fields)
        call_finished.send_robust(
            Call,
            context=call,
            user=user,
            status=status,
            outcome=outcome,
            duration=duration,
            response=exchange.response,
        )
    except Exception:
        # Even send_robust raises, when a receiver that fails has no name to log.
        logger.exception("Failed to report a call.")


def _word(value: object) -> str:
    """Spell a value so that it can start no new line and no new field, whoever chose it."""
    text = "" if value is None else str(value)
    return quote(text[:LONGEST_QUOTE], safe=":/@", errors="replace") or "-"
