"""Running a call in another thread, so that this one can stream its progress."""

from concurrent.futures import ThreadPoolExecutor
from threading import BoundedSemaphore, Event

from django.db import connections
from django.http import HttpRequest, HttpResponseBase

from django_mcp.server import error_reply
from django_mcp.tools.calls.exchange import Exchange, Job
from django_mcp.tracing import trace_only_context
from django_mcp.transports.http.outbox import Outbox
from django_mcp.transports.http.replies import reply_response
from django_mcp.transports.http.sse import event_stream

WORKERS = 32
#: The status is fixed once a stream starts, so a prompt refusal gets this long to have its own.
GRACE_SECONDS = 0.25

_workers = ThreadPoolExecutor(WORKERS, thread_name_prefix="mcp")
_idle = BoundedSemaphore(WORKERS)


def progress_response(request: HttpRequest, exchange: Exchange, job: Job) -> HttpResponseBase:
    modern = exchange.message.modern
    if not request.accepts("text/event-stream") or not _idle.acquire(blocking=False):
        # Progress is optional, and the answer is not.
        return reply_response(job.run(), modern=modern)
    outbox, cancellation = Outbox(), Event()
    exchange.send, exchange.cancellation = outbox.put, cancellation
    # Not a copy of this context. Middleware such as django-reversion's would take the call for a
    # part of the outer request, and leave its work to a block that has ended by then.
    _workers.submit(trace_only_context().run, _work, job, exchange, outbox)
    first = outbox.take(GRACE_SECONDS)
    if first and "id" in first[0]:
        return reply_response(first[0], modern=modern)
    # To a legacy client, a dropped connection is not a cancellation.
    return event_stream(request, first, outbox, cancellation.set if modern else lambda: None)


def _work(job: Job, exchange: Exchange, outbox: Outbox) -> None:
    try:
        reply = job.run()
    except BaseException as error:
        # Even a view's sys.exit() must not leave the stream open for ever.
        reply = error_reply(error, exchange.message)
    try:
        connections.close_all()
    finally:
        _idle.release()
        outbox.put(reply)
