"""What resources and prompts share: a GET whose failure is a protocol error, not a result."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import ClassVar

from django_mcp.context import Kind
from django_mcp.dispatch.request import Plan
from django_mcp.dispatch.response import InnerResponse
from django_mcp.exceptions import ArgumentError
from django_mcp.marks import PromptMark, ResourceMark
from django_mcp.protocol import codec
from django_mcp.protocol.codec import JSONObject
from django_mcp.protocol.errors import INTERNAL_ERROR, INVALID_PARAMS, ProtocolError, internal_error
from django_mcp.routes.marking import marking_of
from django_mcp.routes.route import Route
from django_mcp.schema.describer import Describer
from django_mcp.schema.records import Parameter
from django_mcp.tools.arguments.requests import Planner
from django_mcp.tools.calls.call import Call
from django_mcp.tools.calls.confirmation import confirm
from django_mcp.tools.calls.exchange import Job
from django_mcp.tools.calls.inquiry import Unanswered
from django_mcp.tools.descriptions import plain_text
from django_mcp.tools.results.failures import failure_of

logger = logging.getLogger("django_mcp")


class Readable(ABC):
    """Cheap to make, as a tool is: what takes drf-spectacular is worked out on first need."""

    kind: ClassVar[Kind]
    mark: ResourceMark | PromptMark

    def __init__(self, name: str, route: Route, describer: Describer, planner: Planner) -> None:
        self.name = name
        self.route = route
        self.planner = planner
        # What describe_route says of the view holds by whichever way it is reached.
        route_mark = marking_of(route).mark
        self.writes = route_mark.read_only is False
        self.confirms = bool(route_mark.confirm)
        self._describer = describer

    @property
    @abstractmethod
    def parameters(self) -> Mapping[str, Parameter | None]:
        """What the schema knows of each argument or variable."""

    @abstractmethod
    def _own_fields(self) -> JSONObject: ...

    @cached_property
    def description(self) -> str:
        if given := plain_text(self.mark.description):
            return given
        found = self._describer.documentation(self.route)
        return "\n\n".join(filter(None, (found.summary, found.description))) or str(self.route)

    @cached_property
    def definition(self) -> JSONObject | None:
        """The entry in its list. One broken view must not cost the others theirs."""
        try:
            title = plain_text(self.mark.title)
            fields = {"name": self.name, "title": title, "description": self.description}
            return {key: value for key, value in (fields | self._own_fields()).items() if value}
        except Exception:
            logger.warning("%s is not listed: its schema failed.", self.route, exc_info=True)
            return None

    def _job(self, run: Callable[[], JSONObject]) -> Job:
        return Job(run, self.route, writes=self.writes, confirms=self.confirms)

    def _send(self, call: Call, plan: Plan) -> InnerResponse:
        if self.confirms:
            confirm(call, f"{plain_text(self.mark.title) or self.name} (GET {plan.path})")
        return call.send(plan)


@contextmanager
def refusals_as_errors() -> Iterator[None]:
    try:
        yield
    except ArgumentError as error:
        raise ProtocolError(INVALID_PARAMS, str(error)) from None
    except Unanswered as stop:
        raise ProtocolError(INVALID_PARAMS, stop.reason) from None


def require_success(response: InnerResponse, uri: str | None = None) -> None:
    if 400 <= response.status < 500:
        failure = failure_of(response)
        text = f"Refused with status {response.status}: {codec.encode(failure['error']).decode()}"
        data = codec.plain(failure) | ({"uri": uri} if uri else {})
        raise ProtocolError(INVALID_PARAMS, text, data)
    if response.status >= 300:
        if response.status < 400:
            # Django logs a failure by itself, but sees nothing wrong with a redirect.
            logger.error("%r redirects, which a resource or prompt cannot.", response.request.path)
        raise internal_error()
    if response.unread is not None:
        raise ProtocolError(INTERNAL_ERROR, f"The answer {response.unread}.")
