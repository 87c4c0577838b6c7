"""Tickets, with which the explorer asks the endpoint what HTTP request a message became.

A call with a pasted Authorization header carries no cookie, so the ticket is the only proof that
a staff member made it. The answer travels in the reply itself: no worker has to remember it.
"""

from dataclasses import asdict

from django.core.signing import BadSignature, TimestampSigner
from django.http import HttpRequest

from django_mcp.dispatch.transcript import Transcript
from django_mcp.protocol.codec import JSONObject
from django_mcp.tools.calls.exchange import Exchange, Job

#: Like every header that starts with Mcp-, it is not passed on to the view.
TICKET_HEADER = "HTTP_MCP_EXPLORER_TICKET"
TICKET_SECONDS = 60


def issue_ticket(message_id: str) -> str:
    """Return a ticket for the message with this id. Give it to staff only."""
    return _signer().sign(message_id)


def honour_ticket(request: HttpRequest, exchange: Exchange, job: Job) -> Job:
    """Add ``transcript`` to the job's reply. A bad ticket changes nothing at all."""
    try:
        message_id = _signer().unsign(request.META[TICKET_HEADER], max_age=TICKET_SECONDS)
    except BadSignature:
        return job

    def run() -> JSONObject:
        reply, response = job.run(), exchange.response
        return reply | {"transcript": response and asdict(Transcript.of(response))}

    return job.with_run(run) if message_id == exchange.message.id else job


def _signer() -> TimestampSigner:
    return TimestampSigner(salt=__name__)
