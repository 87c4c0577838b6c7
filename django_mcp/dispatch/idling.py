"""Giving up what Django holds for a request, once its response has nothing to do but wait."""

from asgiref.sync import SyncToAsync, sync_to_async
from django.db import connections


def release_connections() -> None:
    for connection in connections.all(initialized_only=True):
        # Only a test case has a transaction open round the endpoint.
        if not connection.in_atomic_block:
            connection.close()


async def release_thread() -> None:
    """End the thread that ASGI keeps for each request's sync code. Any more gets a new one."""
    await sync_to_async(release_connections)()
    context = SyncToAsync.thread_sensitive_context.get(None)
    if context is not None:
        # An executor's thread ends when nothing refers to the executor.
        SyncToAsync.context_to_thread_executor.pop(context, None)
