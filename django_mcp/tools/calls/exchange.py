"""One message on its way through a server."""

from collections.abc import Callable, Mapping
from threading import Event
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from django_mcp.conf import Options
from django_mcp.context import Context
from django_mcp.dispatch.caller import Caller
from django_mcp.dispatch.response import InnerResponse
from django_mcp.protocol.codec import JSONObject
from django_mcp.protocol.messages import Message
from django_mcp.routes.route import Route
from django_mcp.tools.calls.channel import Channel

if TYPE_CHECKING:
    from django_mcp.tools.tool import Tool


class Exchange(Struct):
    message: Message
    caller: Caller
    options: Options
    #: Carries a notification about this request to its client, where the transport can.
    send: Callable[[JSONObject], None] | None = None
    cancellation: Event | None = None
    #: The answer to the inner request, once there is one.
    response: InnerResponse | None = None
    #: Set from the start where the connection outlasts its requests, as on stdio.
    channel: Channel | None = None
    #: Whether the transport can keep a subscriptions/listen request open.
    can_listen: bool = True
    #: The call that the message makes, if it is being audited or traced.
    call: Context | None = None
    #: The project's tools by name, once a server has taken the message up.
    tools: Mapping[str, "Tool"] = {}

    @property
    def cancelled(self) -> bool:
        return self.cancellation is not None and self.cancellation.is_set()


class Job(Struct, frozen=True):
    """What a message asks for, looked up but not yet done.

    A transport reads it to settle what cannot change once a reply has begun.
    """

    run: Callable[[], JSONObject]
    #: The view that it will call.
    route: Route | None = None
    writes: bool = False
    #: Whether it may send notifications before its result.
    streams: bool = False
    #: Whether it puts a question to the caller before the view runs.
    confirms: bool = False

    def with_run(self, run: Callable[[], JSONObject]) -> "Job":
        return replace(self, run=run)
