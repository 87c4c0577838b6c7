"""Results that a client may keep for a while."""

from collections.abc import Callable

from django_mcp.protocol import params
from django_mcp.protocol.codec import JSONObject
from django_mcp.protocol.errors import INVALID_PARAMS, ProtocolError
from django_mcp.tools.calls.exchange import Exchange, Job

#: How long a client may keep a list. Lists change only with a deployment or a caller's rights.
LIST_TTL_MS = 60_000


def listing(exchange: Exchange, run: Callable[[], JSONObject]) -> Job:
    if exchange.message.read(params.Listing).cursor:
        raise ProtocolError(INVALID_PARAMS, "Invalid cursor: every list comes in one page.")
    return cacheable(exchange, Job(run), LIST_TTL_MS)


def cacheable(exchange: Exchange, job: Job, ttl_ms: int) -> Job:
    if not exchange.message.modern:
        return job
    # "public" would let a shared cache show a closed endpoint's answer to anyone.
    return job.with_run(lambda: job.run() | {"ttlMs": ttl_ms, "cacheScope": "private"})
