"""Reading the body out of a call's arguments."""

from functools import cached_property

from msgspec import to_builtins

from django_mcp.exceptions import ArgumentError
from django_mcp.routes.route import Route
from django_mcp.schema.records import Body
from django_mcp.schema.simplify import has_upload
from django_mcp.tools.arguments.bodies import MULTIPART, raw_types
from django_mcp.tools.arguments.bound import Bound
from django_mcp.tools.arguments.coercion import CONTAINER, Shape
from django_mcp.tools.arguments.layout import takes_any_key
from django_mcp.tools.arguments.strangers import unknown_argument
from django_mcp.tools.arguments.uploads import undeclared_uploads
from django_mcp.tools.arguments.validation import Validator


class BodyReader:
    """Mends a body, and notes the keys that its schema lacks."""

    def __init__(self, route: Route, body: Body, offers_lists: bool) -> None:
        self.route = route
        self.body = body
        self.offers_lists = offers_lists
        self.shape = Shape(body.schema)
        self.list_shape = Shape({"type": "array", "items": body.schema})
        self.takes_files = MULTIPART in body.media_types or "*/*" in raw_types(body)

    def read(self, bound: Bound, *, is_flat: bool) -> None:
        if is_flat and "body" in bound.body and self._may_be_a_list:
            self._unwrap_list(bound)
        is_bulk = type(bound.body) is list and self.shape.items is None
        shape = self.list_shape if is_bulk else self.shape
        bound.body = shape.mend(bound.body, bound.strangers)
        if self.body.written is not None:
            self._judge(bound)
        elif type(bound.body) is dict:
            self._settle_unlisted(bound)

    @cached_property
    def _may_be_a_list(self) -> bool:
        route, body = self.route, self.body
        to_one_row = (
            route.method != "POST" and route.setting("detail") is not False and route.parameters
        )
        is_field = "body" in self.shape.members or "body" in body.read_only_fields
        return not (to_one_row or is_field or body.written is not None)

    def _unwrap_list(self, bound: Bound) -> None:
        """Take a list under ``body`` for the body: many a view takes one and declares an object."""
        rows = CONTAINER.mend(bound.body["body"])
        alone = all(value is None for key, value in bound.body.items() if key != "body")
        if type(rows) is list and alone:
            bound.body, bound.home = rows, None
        elif self.offers_lists and rows in (None, "", []):
            del bound.body["body"]

    def _settle_unlisted(self, bound: Bound) -> None:
        if self.takes_files:
            for key in bound.body.keys() - self.shape.members.keys():
                bound.body[key] = undeclared_uploads(bound.body[key])
        # An object that was fetched can be sent back whole, as over HTTP.
        if self.route.method != "PATCH" and (unlisted := bound.strangers.get(self.shape)):
            for name in self.body.read_only_fields:
                unlisted.pop(name, None)
            if not unlisted:
                del bound.strangers[self.shape]

    def _judge(self, bound: Bound) -> None:
        """Check a body against its JSON Schema: behind one there may be no serializer to."""
        is_closed = bound.home is not None and not takes_any_key(self.body)
        unlisted = bound.strangers.get(self.shape) if is_closed else None
        bound.strangers = {self.shape: unlisted} if unlisted else {}
        value = bound.body
        if self._holds_files:
            value = to_builtins(value, enc_hook=lambda upload: upload.filename)
        try:
            self._validator.check(value, "The body")
        except ArgumentError:
            # A misspelt key is why the right one is missing.
            if unlisted and bound.home:
                raise unknown_argument(next(iter(unlisted)), bound.home) from None
            raise

    @cached_property
    def _holds_files(self) -> bool:
        return has_upload(self.body.schema)

    @cached_property
    def _validator(self) -> Validator:
        return Validator(self.body.written or {})
