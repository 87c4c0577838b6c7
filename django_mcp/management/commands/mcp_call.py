import json
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TextIO

import msgspec
from django.core.management import CommandError

from django_mcp.dispatch.response import InnerResponse
from django_mcp.dispatch.transcript import Transcript, printable
from django_mcp.management.base import CallerCommand
from django_mcp.protocol import codec
from django_mcp.protocol.codec import JSONObject
from django_mcp.protocol.errors import ProtocolError
from django_mcp.signals import call_finished
from django_mcp.tools.calls.answers import Answers, is_confirmation
from django_mcp.tools.results.received import ToolResult


class Command(CallerCommand):
    help = "Call one tool and print its result. With -v 2, show the HTTP request that it became."
    stealth_options = ("stdin",)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("tool", metavar="TOOL")
        parser.add_argument(
            "arguments",
            metavar="JSON",
            nargs="?",
            default="{}",
            help="The arguments as a JSON object, or - to read them from stdin.",
        )
        super().add_arguments(parser)
        parser.add_argument("--yes", action="store_true", help="Confirm the call, if it asks.")
        parser.add_argument(
            "--answer",
            action="append",
            default=[],
            metavar="JSON",
            help="Fill in the next form that the view puts to you. May be repeated.",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        name, stdin = options["tool"], options.get("stdin") or sys.stdin
        text = _read_all(stdin) if options["arguments"] == "-" else options["arguments"]
        arguments = _read_object(text, "The arguments")
        forms = [_read_object(answer, "Each --answer") for answer in options["answer"]]
        answers = _Person(options["yes"], forms, stdin, self.note)
        caller = self.load_caller(options)()
        server = self.load_server(options)
        if (tool := server.catalog().tools.get(name)) and tool.fault:
            raise CommandError(f"{name} is not offered: {tool.fault}.")
        try:
            with _responses() as responses:
                sent = server.call_tool(name, arguments, caller, elicit=answers)
        except ProtocolError as error:
            raise CommandError(error.message) from error
        response = responses[-1]
        if options["verbosity"] >= 2:
            unsent = "No request ran to its end."
            self.note(str(Transcript.of(response)) if response else unsent)
        result = ToolResult.of(sent, response)
        self._print(result)
        if result.is_error:
            raise CommandError(f"{name} failed with status {result.status}. {answers.hint}".strip())

    def _print(self, result: ToolResult) -> None:
        if not result.content:
            return
        first, *others = result.content
        if others or first["type"] != "text":
            # Media and several blocks have no plainer form than their own.
            text = json.dumps(result.content, indent=2, ensure_ascii=False)
        elif result.data == first["text"]:
            text = first["text"]
        else:
            # From the text, so that every digit survives.
            text = msgspec.json.format(first["text"], indent=2)
        self.stdout.write(printable(text) if self.stdout.isatty() else text)


class _Person(Answers):
    """Asks for a confirmation at the terminal, and says what would have answered a question."""

    hint = ""

    def __init__(
        self, confirm: bool, forms: list[JSONObject], stdin: Any, note: Callable[..., None]
    ) -> None:
        super().__init__(confirm, forms)
        self._stdin, self._note = stdin, note

    def improvise(self, question: JSONObject) -> JSONObject | None:
        self._note(printable(question["message"]))
        if not is_confirmation(question):
            fields = ", ".join(question.get("requestedSchema", {}).get("properties", {}))
            self.hint = f"Give --answer a JSON object with: {fields}."
        elif not self._stdin.isatty():
            self.hint = "Pass --yes to confirm it."
        else:
            self._note("Go ahead? [y/N] ", ending="")
            if self._stdin.readline().strip().lower() in ("y", "yes"):
                return {"confirm": True}
        return None


@contextmanager
def _responses() -> Iterator[list[InnerResponse | None]]:
    """Collect the response of each call that ends. Any that a view makes itself ends earlier."""
    responses: list[InnerResponse | None] = [None]

    def keep(response: InnerResponse | None, **kwargs: Any) -> None:
        responses.append(response)

    call_finished.connect(keep)
    try:
        yield responses
    finally:
        call_finished.disconnect(keep)


def _read_all(stdin: TextIO) -> str:
    try:
        # PowerShell and Notepad may put a byte order mark first.
        return stdin.read().removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise CommandError(f"The arguments must be in UTF-8: {error}.") from None


def _read_object(text: str, subject: str) -> JSONObject:
    rule = f"""{subject} must be a JSON object, such as '{{"id": 1}}'"""
    try:
        value = codec.decode(text)
    except ValueError as error:
        raise CommandError(f"{rule}. {error}.") from None
    if not isinstance(value, dict):
        raise CommandError(f"{rule}.")
    return value
