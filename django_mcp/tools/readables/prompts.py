"""A GET route as a prompt."""

import logging
from functools import cached_property, partial
from typing import Any

import msgspec
from msgspec.structs import replace

from django_mcp import blocks
from django_mcp.dispatch.response import InnerResponse
from django_mcp.marks import PromptMark, RouteMark
from django_mcp.protocol import revisions
from django_mcp.protocol.codec import JSONObject
from django_mcp.protocol.errors import internal_error
from django_mcp.routes.route import Route
from django_mcp.schema.describer import Describer
from django_mcp.schema.records import Parameter
from django_mcp.tools.arguments.binder import Binder
from django_mcp.tools.arguments.requests import Planner
from django_mcp.tools.calls.call import Call
from django_mcp.tools.calls.exchange import Exchange, Job
from django_mcp.tools.readables.reading import Readable, refusals_as_errors, require_success
from django_mcp.tools.results.content import json_of, text_of

logger = logging.getLogger("django_mcp")


class Prompt(Readable):
    kind = "prompt"
    mark: PromptMark

    def __init__(self, name: str, route: Route, mark: PromptMark, describer: Describer) -> None:
        super().__init__(name, route, describer, Planner(route))
        self.mark = mark

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        members = self._binder.layout.root.members
        return {key: member for key, member in members.items() if isinstance(member, Parameter)}

    def prepare(self, exchange: Exchange, arguments: dict[str, Any]) -> Job:
        return self._job(partial(self._get, exchange, arguments))

    def _own_fields(self) -> JSONObject:
        arguments = [
            {"name": key, "required": parameter.required}
            | ({"description": text} if (text := parameter.schema.get("description")) else {})
            for key, parameter in self.parameters.items()
        ]
        return {"arguments": arguments}

    @cached_property
    def _binder(self) -> Binder:
        operation = self._describer.operation(self.route, RouteMark(query=self.mark.query))
        # A prompt's arguments are flat, so a query parameter yields to its namesake in the path.
        in_path = set(self.route.parameters.values())
        kept = [p for p in operation.parameters if p.location == "path" or p.name not in in_path]
        binder = Binder(
            self.route, replace(operation, parameters=tuple(kept)), nested=False, writes=False
        )
        binder.layout.takes_window = False
        return binder

    def _get(self, exchange: Exchange, arguments: dict[str, Any]) -> JSONObject:
        with refusals_as_errors(), Call(exchange, "prompt", self.name, arguments) as call:
            # A client's form sends the fields that the person left blank too.
            bound = self._binder.bind({k: v for k, v in arguments.items() if v not in ("", None)})
            response = self._send(call, self.planner.plan(exchange.caller, bound.path, bound.query))
        require_success(response)
        try:
            result = _read_prompt(response, exchange.message.revision)
        except ValueError:
            logger.exception("%s did not return a prompt.", self.route.view_name)
            raise internal_error() from None
        return {"description": self.description, **result}


def _read_prompt(response: InnerResponse, revision: str) -> JSONObject:
    body = json_of(response)
    match text_of(response) if body is None else msgspec.json.decode(body):
        case str(text):
            return {"messages": _messages([text], revision)}
        case list(messages) | {"content": list(messages)}:
            return {"messages": _messages(messages, revision)}
        case {"messages": list(messages), "description": str(description)}:
            return {"description": description, "messages": _messages(messages, revision)}
        case {"messages": list(messages)}:
            return {"messages": _messages(messages, revision)}
    raise ValueError('A prompt is a string, a list of messages or {"messages": [...]}.')


def _messages(entries: list[Any], revision: str) -> list[JSONObject]:
    messages = []
    for entry in entries:
        is_message = isinstance(entry, dict) and "content" in entry
        role, content = (
            (entry.get("role", "user"), entry["content"]) if is_message else ("user", entry)
        )
        if role not in ("user", "assistant"):
            raise ValueError('The role of a message is "user" or "assistant".')
        # A message holds one block, so several become a message each.
        messages += [
            {"role": role, "content": revisions.fit_block(blocks.as_block(block), revision)}
            for block in (content if isinstance(content, list) else [content])
        ]
    return messages
