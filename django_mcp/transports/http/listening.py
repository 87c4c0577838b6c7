"""subscriptions/listen over HTTP, where under WSGI each listener holds a thread."""

from time import sleep

from django.core.handlers.asgi import ASGIRequest
from django.http import HttpRequest, HttpResponseBase

from django_mcp.conf import Options
from django_mcp.tools.calls.channel import TOO_MANY_LISTENERS, Channel
from django_mcp.tools.calls.exchange import Exchange, Job
from django_mcp.transports.http.outbox import Outbox
from django_mcp.transports.http.replies import reply_response
from django_mcp.transports.http.sse import event_stream, nudge_wsgi_streams

#: How many keep-alives, and how far apart, show which clients have gone.
ROLL_CALLS, ROLL_CALL_SECONDS = 5, 0.05


def can_listen(request: HttpRequest, options: Options) -> bool:
    """Whether this process could go on serving while a listener's stream is open."""
    if isinstance(request, ASGIRequest):
        return True
    return options.max_wsgi_listeners > 0 and request.META.get("wsgi.multithread", True)


def listen_response(request: HttpRequest, exchange: Exchange, job: Job) -> HttpResponseBase:
    outbox = Outbox()
    limit = None if isinstance(request, ASGIRequest) else exchange.options.max_wsgi_listeners
    channel = exchange.channel = Channel(outbox.put, limit=limit, exclusive=True)
    reply = job.run()
    # To change what it hears of, a client hangs up and at once listens again.
    for _ in range(0 if limit is None else ROLL_CALLS):
        if reply.get("error", {}).get("code") != TOO_MANY_LISTENERS:
            break
        nudge_wsgi_streams()
        sleep(ROLL_CALL_SECONDS)
        reply = job.run()
    if "error" in reply:
        return reply_response(reply, modern=True)
    if not channel.withhold(reply):
        outbox.put(reply)
    return event_stream(request, outbox.take(0), outbox, channel.close)
