"""A route as a tool."""

import logging
from functools import cached_property, partial
from typing import Any

from django_mcp.exceptions import ArgumentError
from django_mcp.protocol.codec import JSONObject
from django_mcp.routes.marking import Marking
from django_mcp.routes.route import Route
from django_mcp.schema.describer import Describer
from django_mcp.schema.records import Documentation, Operation
from django_mcp.tools import descriptions
from django_mcp.tools.arguments.binder import Binder
from django_mcp.tools.arguments.requests import Planner
from django_mcp.tools.calls.call import Call
from django_mcp.tools.calls.confirmation import confirm
from django_mcp.tools.calls.exchange import Exchange, Job
from django_mcp.tools.calls.extensions import extensions
from django_mcp.tools.calls.inquiry import Unanswered
from django_mcp.tools.results.output import Output
from django_mcp.tools.results.sequels import Asked
from django_mcp.tools.results.shaping import error_result, result_of

logger = logging.getLogger("django_mcp")


class Tool:
    """Cheap to make: everything that takes drf-spectacular is worked out on first need."""

    def __init__(
        self, name: str, route: Route, marking: Marking, describer: Describer, arguments: str
    ) -> None:
        self.name = name
        self.route = route
        self.marking = marking
        self.mark = marking.mark
        self.read_only = descriptions.is_read_only(route, marking.mark)
        self._describer = describer
        self._nested = (self.mark.arguments or arguments) == "nested"

    @property
    def documentation(self) -> Documentation:
        return self._describer.documentation(self.route)

    @cached_property
    def description(self) -> str:
        return descriptions.describe(self.route, self.marking, self.documentation)

    @property
    def tags(self) -> tuple[str, ...]:
        return self.documentation.tags if self.mark.tags is None else self.mark.tags

    @cached_property
    def operation(self) -> Operation:
        return self._describer.operation(self.route, self.mark)

    @cached_property
    def binder(self) -> Binder:
        return Binder(self.route, self.operation, nested=self._nested, writes=not self.read_only)

    @cached_property
    def definition(self) -> JSONObject:
        """The entry in tools/list. Check ``fault`` first."""
        input_schema = self.binder.layout.input_schema()
        definition: JSONObject = {"name": self.name}
        if self.mark.title:
            definition["title"] = descriptions.plain_text(self.mark.title)
        definition["description"] = self.description
        definition["inputSchema"] = input_schema
        if self._output is not None:
            definition["outputSchema"] = self._output.schema
        definition["annotations"] = descriptions.hints(self.route, self.mark)
        return definition

    @cached_property
    def fault(self) -> str | None:
        """Why the tool cannot be offered, if so. One broken view must not cost the others."""
        try:
            if (earlier := self.route.taken_by()) is not None:
                return f"the earlier URL pattern {earlier!r} takes its requests; put it before that"
            self.definition  # noqa: B018
        except Exception as error:
            logger.warning("%s has no tool: its schema failed.", self.route, exc_info=True)
            return (
                f"generating the schema of {self.route.view_name} raised {error!r}; mend that, "
                "or declare its inputs with describe_route(query=..., body=...)"
            )
        return None

    def prepare(self, exchange: Exchange, arguments: dict[str, Any]) -> Job:
        streams = bool(self.mark.progress) and exchange.message.progress_token is not None
        run = partial(self._call, exchange, arguments)
        return Job(run, self.route, not self.read_only, streams, bool(self.mark.confirm))

    @cached_property
    def _planner(self) -> Planner:
        return Planner(self.route)

    @cached_property
    def _output(self) -> Output | None:
        return None if self.operation.output is None else Output(self.operation.output)

    def _call(self, exchange: Exchange, arguments: dict[str, Any]) -> JSONObject:
        progress, cap = bool(self.mark.progress), exchange.options.max_result_bytes
        try:
            with Call(exchange, "tool", self.name, arguments, reports_progress=progress) as call:
                bound = self.binder.bind(arguments)
                plan = self._planner.plan_call(exchange.caller, bound, self.operation.body)
                if self.mark.confirm:
                    title = descriptions.plain_text(self.mark.title) or self.name
                    confirm(call, f"{title} ({plan.method} {plan.path})")
                response = call.send(plan)
        except ArgumentError as error:
            return error_result(400, str(error), cap)
        except Unanswered as stop:
            return error_result(stop.status, stop.reason, cap)
        for extension in extensions.values():
            if (result := extension.result_of(exchange, response)) is not None:
                break
        else:
            layout, writes = self.binder.layout, not self.read_only
            asked = Asked(arguments, bound.window, layout, self.operation, writes)
            result = result_of(response, asked, cap)
        return self._output.conform(result) if self._output and "content" in result else result
