"""Which of the decorators' marks apply to a route."""

from typing import Any, NamedTuple

import msgspec

from django_mcp.marks import ATTRIBUTE, Mark, PromptMark, ResourceMark, RouteMark, marks_on
from django_mcp.routes.route import Route

_NO_MARK = RouteMark()
# A resource or a prompt on a view as a whole is not about its custom actions.
_STANDARD_READS = ("get", "list", "retrieve")


class Marking(NamedTuple):
    """What the decorators say of a route."""

    #: Every ``describe_route`` that applies, merged: the nearest wins, field by field.
    mark: RouteMark = _NO_MARK
    #: Only those on the handler.
    own: RouteMark = _NO_MARK
    described: bool = False
    #: Whether ``actions`` or ``methods`` leave the route out.
    left_out: bool = False
    readables: tuple[ResourceMark | PromptMark, ...] = ()


_UNMARKED = Marking()


class _Place(NamedTuple):
    """The marks in one place: on a handler, or on a view as a whole."""

    marks: tuple[Mark, ...]
    on_handler: bool

    @property
    def route_marks(self) -> list[RouteMark]:
        return [mark for mark in self.marks if isinstance(mark, RouteMark)]


def marking_of(route: Route) -> Marking:
    # Half of a router's routes are twins, and nothing can expose one.
    places = [] if route.is_suffix_twin else _places_of(route)
    if not places:
        return _UNMARKED
    own: list[RouteMark] = []
    shared: list[RouteMark] = []
    described = False
    for place in places:
        applying = [mark for mark in place.route_marks if _covers(mark, route)]
        described |= bool(applying)
        if not applying and not place.on_handler and any(each.on_handler for each in places):
            # A marked handler counts though its class does not list it, and so shares the prefix.
            applying = [RouteMark(prefix=mark.prefix) for mark in place.route_marks]
        (own if place.on_handler else shared).extend(applying)
    return Marking(
        mark=_merge(own + shared),
        own=_merge(own),
        described=described,
        left_out=_is_left_out(route, places),
        readables=_readables(route, places) if route.method == "GET" else (),
    )


def _places_of(route: Route) -> list[_Place]:
    """List where a route has marks, nearest first."""
    owners: list[tuple[Any, bool]] = [(route.callback, route.is_function_view)]
    if route.is_function_view:
        owners.insert(0, (route.function, True))
    for view_class in route.view_class.__mro__:
        namespace = view_class.__dict__
        if route.action in namespace:
            owners.append((namespace[route.action], True))
        if ATTRIBUTE in namespace:
            owners.append((view_class, False))
    return [_Place(marks, on_handler) for owner, on_handler in owners if (marks := marks_on(owner))]


def _covers(mark: RouteMark, route: Route) -> bool:
    names = {route.action, route.plain_action}
    return (mark.actions is None or not names.isdisjoint(mark.actions)) and (
        mark.methods is None or route.method in mark.methods
    )


def _is_left_out(route: Route, places: list[_Place]) -> bool:
    """Let the nearest place that says which handlers count decide."""
    for place in places:
        marks = [mark for mark in place.route_marks if not mark.exclude]
        # A subclass that merely adds a prefix does not widen its parent's choice.
        if any(place.on_handler or (m.actions, m.methods) != (None, None) for m in marks):
            return not any(_covers(mark, route) for mark in marks)
    return False


def _readables(route: Route, places: list[_Place]) -> tuple[ResourceMark | PromptMark, ...]:
    return tuple(
        mark
        for place in places
        if place.on_handler or route.plain_action in _STANDARD_READS
        for mark in place.marks
        if not isinstance(mark, RouteMark)
    )


def _merge(marks: list[RouteMark]) -> RouteMark:
    if len(marks) < 2:
        return marks[0] if marks else _NO_MARK
    fields: dict[str, Any] = {}
    for mark in reversed(marks):
        fields.update((k, v) for k, v in msgspec.structs.asdict(mark).items() if v is not None)
    return RouteMark(**fields)
