"""Planning the request for a route."""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from urllib.parse import urlencode

from django.conf import settings
from msgspec import UNSET

from django_mcp.dispatch.caller import Caller, header_environ
from django_mcp.dispatch.request import Plan
from django_mcp.exceptions import ArgumentError
from django_mcp.routes.route import Route
from django_mcp.schema.records import Body
from django_mcp.tools.arguments import clues
from django_mcp.tools.arguments.bodies import encode_body
from django_mcp.tools.arguments.bound import Bound
from django_mcp.tools.arguments.gate import check_body


class Planner:
    def __init__(self, route: Route, preferred_type: str | None = None) -> None:
        self.route = route
        self.preferred_type = preferred_type

    def plan(
        self,
        caller: Caller,
        path: Mapping[str, str],
        query: Sequence[tuple[str, str]] = (),
        headers: Mapping[str, str] | None = None,
        *,
        loosely: bool = False,
    ) -> Plan:
        route, versioning = self.route, self.route.versioning
        for name in headers or ():
            if header_environ({name: ""}).keys() & caller.environ.keys():
                raise ArgumentError(f"The client sends {name} itself, so no argument may set it.")
        query = [*query, *versioning.query.items()]
        if len(query) > (most := settings.DATA_UPLOAD_MAX_NUMBER_FIELDS or len(query)):
            raise ArgumentError(f"A query can hold at most {most} values.")
        fill = route.template.fill_loosely if loosely else route.template.fill
        return Plan(
            method=route.method,
            path=fill({**path, **versioning.path}),
            accepts=route.accepts,
            query=urlencode(query) if query else "",
            headers={
                **(headers or {}),
                **versioning.host_headers(caller.environ),
                "Accept": self._accept,
            },
        )

    def plan_call(self, caller: Caller, bound: Bound, body: Body | None) -> Plan:
        """Plan the request that a tool's arguments stand for, with its body."""
        plan = self.plan(caller, bound.path, bound.query, bound.headers)
        if body is not None and bound.body is not UNSET:
            encoded = encode_body(bound.body, body, self.route)
            plan.body, form = encoded.content, encoded.pairs
            plan.headers.update(encoded.headers)
            if form is not None and not clues.fields_may_vary(self.route, body.serializer):
                form = None
            if bound.strangers or body.enveloped or form is not None or encoded.may_be_too_big:
                plan.gate = partial(check_body, self.route, body, bound, form)
        return plan

    @cached_property
    def _accept(self) -> str:
        """Name one type, as DRF ranks by precision and not by q, and let any other follow."""
        offered = [getattr(r, "media_type", "") for r in self.route.setting("renderer_classes")]
        ranked = sorted(
            filter(None, offered),
            key=lambda kind: (kind != self.preferred_type, "json" not in kind, "html" in kind),
        )
        version = self.route.versioning.accept
        return f"{next(iter(ranked), 'application/json')}{version}, */*{version}"
