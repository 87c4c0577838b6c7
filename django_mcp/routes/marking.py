"""Which of the decorators' marks apply to a route."""

from typing import Any, NamedTuple

import msgspec

from django_mcp.marks import ATTRIBUTE, M, Mark, RouteMark, marks_on
from django_mcp.routes.route import Route

_UNMARKED = RouteMark()


class Placed(NamedTuple):
    """The marks in one place: on a handler, or on a view as a whole."""

    marks: tuple[Mark, ...]
    on_handler: bool


class Marking(NamedTuple):
    """What ``describe_route`` says of a route."""

    #: Every mark that applies, merged: the nearest wins, field by field.
    mark: RouteMark = _UNMARKED
    #: Only those on the handler.
    own: RouteMark = _UNMARKED
    described: bool = False
    #: Whether ``actions`` or ``methods`` leave the route out.
    left_out: bool = False


def places_of(route: Route) -> list[Placed]:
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
    return [Placed(marks, on_handler) for owner, on_handler in owners if (marks := marks_on(owner))]


def marks_of(kind: type[M], places: list[Placed]) -> list[tuple[M, bool]]:
    """Pick the marks of one kind, each with whether it is on the handler."""
    return [(m, place.on_handler) for place in places for m in place.marks if isinstance(m, kind)]


def marking_of(route: Route, places: list[Placed]) -> Marking:
    if not places:
        return Marking()
    applying = [entry for entry in marks_of(RouteMark, places) if _covers(entry[0], route)]
    own = [mark for mark, on_handler in applying if on_handler]
    shared = [mark for mark, on_handler in applying if not on_handler]
    return Marking(_merge(own + shared), _merge(own), bool(applying), _is_left_out(route, places))


def _covers(mark: RouteMark, route: Route) -> bool:
    return (mark.actions is None or route.action in mark.actions) and (
        mark.methods is None or route.method in mark.methods
    )


def _is_left_out(route: Route, places: list[Placed]) -> bool:
    """Let the nearest place that says which handlers count decide."""
    for place in places:
        marks = [mark for mark, _ in marks_of(RouteMark, [place]) if not mark.exclude]
        # A subclass that merely adds a prefix does not widen its parent's choice.
        if any(place.on_handler or (m.actions, m.methods) != (None, None) for m in marks):
            return not any(_covers(mark, route) for mark in marks)
    return False


def _merge(marks: list[RouteMark]) -> RouteMark:
    if len(marks) < 2:
        return marks[0] if marks else _UNMARKED
    fields: dict[str, Any] = {}
    for mark in reversed(marks):
        fields.update((k, v) for k, v in msgspec.structs.asdict(mark).items() if v is not None)
    return RouteMark(**fields)
