"""Which routes are certain to refuse a caller, judged without running any view.

This only tidies lists. Every call is still judged by its view, so doubt keeps a route in.
"""

import logging
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any

from django.contrib import auth

from django_mcp.catalog.rules import AUTHENTICATED, STAFF, Rule, facts_in, judge, rule_of
from django_mcp.conf import Options
from django_mcp.dispatch.caller import Caller
from django_mcp.routes.route import Route

logger = logging.getLogger("django_mcp")

_KINDS_OF_CALLER_KEPT = 128
_FLAGS = frozenset({AUTHENTICATED, STAFF})


class Access:
    """Costs nothing until it is asked. Then each distinct policy is judged once for each caller."""

    def __init__(self, routes: Iterable[Route], options: Options) -> None:
        self._routes = tuple(routes)
        self._options = options
        self._outcome = lru_cache(_KINDS_OF_CALLER_KEPT)(self._work_out)

    def refused(self, caller: Caller) -> frozenset[Route]:
        """Return the routes to leave out. Callers with the same rights get the same object."""
        return self._outcome(self._true_facts(caller.user), caller.forced)

    @cached_property
    def _groups(self) -> dict[tuple[Rule, bool], list[Route]]:
        """The routes, by their rule and by whether they will see the user that the endpoint saw."""
        options, groups = self._options, defaultdict(list)
        for route in self._routes:
            classes = route.setting("authentication_classes")
            alike = isinstance(classes, list | tuple) and (
                tuple(classes) == options.authentication_classes
            )
            # HEADERS may hand the view other credentials than the caller's.
            groups[rule_of(route), alike and options.headers is None].append(route)
        return groups

    @cached_property
    def _facts(self) -> frozenset[str]:
        return frozenset(fact for rule, _ in self._groups for fact in facts_in(rule))

    @cached_property
    def _permissions(self) -> frozenset[str]:
        return self._facts - _FLAGS

    def _true_facts(self, user: Any) -> frozenset[str] | None:
        if user is None:
            return None
        try:
            flags = [flag for flag in _FLAGS & self._facts if getattr(user, flag)]
            return _held(user, self._permissions).union(flags)
        except Exception:
            logger.warning("Lists are not fitted to a %s.", type(user).__name__, exc_info=True)
            return None

    def _work_out(self, true_facts: frozenset[str] | None, forced: bool) -> frozenset[Route]:
        return frozenset(
            route
            for (rule, alike), routes in self._groups.items()
            if judge(rule, true_facts if alike or forced else None) is False
            for route in routes
        )


def _held(user: Any, permissions: frozenset[str]) -> frozenset[str]:
    if not permissions or not _has_stock_permissions(user):
        return frozenset(name for name in permissions if user.has_perms([name]))
    # One question in place of hundreds.
    if user.is_active and user.is_superuser:
        return permissions
    return permissions.intersection(user.get_all_permissions())


def _has_stock_permissions(user: Any) -> bool:
    """Whether ``has_perm`` means no more than being in ``get_all_permissions``."""
    # These modules define models, and so need their app to be loaded.
    from django.contrib.auth.backends import BaseBackend, ModelBackend
    from django.contrib.auth.models import PermissionsMixin

    return all(
        getattr(user.__class__, name, None) is getattr(PermissionsMixin, name)
        for name in ("has_perm", "has_perms", "get_all_permissions")
    ) and all(
        getattr(type(backend), name, None)
        in (None, getattr(BaseBackend, name), getattr(ModelBackend, name))
        for backend in auth.get_backends()
        for name in ("has_perm", "get_all_permissions")
    )
