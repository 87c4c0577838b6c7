"""One HTTP method of one DRF view at one place in the URLconf."""

import inspect
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.http import HttpRequest
from django.urls import ResolverMatch

from django_mcp.exceptions import ArgumentError
from django_mcp.marks import STANDARD_ACTIONS
from django_mcp.routes.paths import PathTemplate
from django_mcp.routes.precedence import Precedence
from django_mcp.routes.versioning import Versioning, versioning_of

_ASYNC_PREFIX = re.compile(r"a(?=(?:list|create|retrieve|update|destroy)$)")


@dataclass(eq=False, kw_only=True)
class Route:
    method: str
    #: The name of the handler: a viewset's action, else the method in lower case.
    action: str
    callback: Any
    # Not read from the callback: drf-spectacular swaps that while it applies a view extension.
    view_class: Any
    template: PathTemplate
    namespaces: tuple[str, ...]
    #: The keyword arguments that the URLconf itself gives the view.
    kwargs: Mapping[str, Any]
    api_version: str | None
    #: Whether an earlier, identical pattern takes every request for this one.
    shadowed: bool
    #: Whether it is an earlier route again, with a suffix such as ".json".
    is_suffix_twin: bool
    precedence: Precedence = field(default_factory=Precedence)

    def __str__(self) -> str:
        return f"{self.method} {self.path}"

    @property
    def view_name(self) -> str:
        return f"{self.view_class.__module__}.{self.view_class.__name__}.{self.action}"

    @property
    def plain_action(self) -> str:
        """The action as DRF calls it: ``list`` also for its async twin, ``alist``."""
        plain = _ASYNC_PREFIX.sub("", self.action)
        return plain if plain in STANDARD_ACTIONS else self.action

    @property
    def handler(self) -> Any:
        return getattr(self.view_class, self.action, None)

    @cached_property
    def function(self) -> Any:
        """The function that the project wrote, from under ``@api_view`` and other wrappers."""
        handler = inspect.unwrap(self.handler)
        # @api_view keeps the function nowhere but in its handler's closure.
        if getattr(handler, "__qualname__", "").startswith("api_view.<locals>"):
            return handler.__closure__[0].cell_contents
        return handler

    @property
    def is_function_view(self) -> bool:
        return bool(self.view_class.__qualname__ == "WrappedAPIView")

    @cached_property
    def shares_handler(self) -> bool:
        """Whether the same function also serves another method of this URL."""
        if self.is_function_view:
            return len(set(self.view_class.http_method_names) - {"head", "options"}) > 1
        actions = getattr(self.callback, "actions", {})
        return sum(a == self.action for method, a in actions.items() if method != "head") > 1

    def setting(self, name: str) -> Any:
        """Return an attribute of the view as ``as_view()`` or ``@action`` left it."""
        return self.callback.initkwargs.get(name, getattr(self.view_class, name, None))

    @cached_property
    def versioning(self) -> Versioning:
        scheme = self.setting("versioning_class")
        return versioning_of(scheme, self.api_version, self.template, self.namespaces, self.kwargs)

    @cached_property
    def parameters(self) -> dict[str, str]:
        """The groups of the path that a caller fills, each with the name that it goes by."""
        groups = self.template.parameters
        return {
            group: "id" if group == "pk" and "id" not in groups else group
            for group in groups
            if group not in self.versioning.path
        }

    @cached_property
    def path(self) -> str:
        """The path as people read it, such as ``/api/books/{id}/``."""
        names = {group: f"{{{name}}}" for group, name in self.parameters.items()}
        return self.template.display({**names, **self.versioning.path})

    def accepts(self, match: ResolverMatch) -> bool:
        # The callback alone is not enough: a format-suffix twin has the same one.
        return match.func is self.callback and match.route == self.template.route()

    def taken_by(self) -> str | None:
        """Return the earlier pattern that takes this route's only path, if one does."""
        if self.parameters or self.template.is_translated:
            return None
        try:
            path = self.template.fill(self.versioning.path)
        except ArgumentError:
            return None
        match = self.precedence.contest(path, self.template)
        return None if match is None or self.accepts(match) else match.route

    def make_view(self, request: HttpRequest, *, throttles: bool) -> Any:
        """Set the view up for a resolved request as its dispatch would, and run nothing."""
        assert request.resolver_match is not None
        args, kwargs = request.resolver_match.args, request.resolver_match.kwargs
        view = self.view_class(**self.callback.initkwargs)
        view.action_map = getattr(self.callback, "actions", {})
        view.setup(request, *args, **kwargs)
        view.request = view.initialize_request(request, *args, **kwargs)
        view.headers, view.format_kwarg = {}, None
        if not throttles:
            view.check_throttles = lambda request: None
        return view
