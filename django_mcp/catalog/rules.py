"""A view's permission classes as a formula over facts about the user.

The logic has three values. None stands for whatever only the real request can decide.
"""

from collections.abc import Container, Iterator
from typing import Any, Literal, TypeAlias

from rest_framework import permissions
from rest_framework.generics import GenericAPIView
from rest_framework.views import APIView
from rest_framework.viewsets import ViewSetMixin

from django_mcp.permissions import IsMCPCall
from django_mcp.routes.route import Route
from django_mcp.routes.wrappers import view_is_wrapped

#: A string is a fact: one of the two attributes below, or a permission such as "shop.add_item".
Rule: TypeAlias = bool | str | tuple[Literal["and", "or", "not"], tuple["Rule", ...]] | None

AUTHENTICATED = "is_authenticated"
STAFF = "is_staff"

_OPERATORS: dict[type, Literal["and", "or"]] = {permissions.AND: "and", permissions.OR: "or"}
# By method, so that a subclass is known for as long as it decides in the same way.
_FIXED: dict[Any, Rule] = {
    permissions.BasePermission.has_permission: True,
    permissions.AllowAny.has_permission: True,
    permissions.IsAuthenticated.has_permission: AUTHENTICATED,
    permissions.IsAdminUser.has_permission: STAFF,
    IsMCPCall.has_permission: True,
}
_HOOKS = (
    *("__init__", "setup", "dispatch", "initial", "initialize_request", "get_authenticators"),
    *("perform_authentication", "get_permissions", "check_permissions", "permission_denied"),
)


def has_stock_hooks(route: Route) -> bool:
    """Whether the view's authentication and permission classes are applied as DRF applies them."""
    return not view_is_wrapped(route) and all(
        route.setting(hook) in (getattr(APIView, hook), vars(ViewSetMixin).get(hook))
        for hook in _HOOKS
    )


def rule_of(route: Route) -> Rule:
    classes = route.setting("permission_classes")
    if not isinstance(classes, list | tuple) or not has_stock_hooks(route):
        return None
    return "and", tuple(_translate(permission, route) for permission in classes)


def judge(rule: Rule, true_facts: Container[str] | None) -> bool | None:
    """Return whether a rule admits a user. ``true_facts`` is None where the user is unknown."""
    if isinstance(rule, str):
        return None if true_facts is None else rule in true_facts
    if not isinstance(rule, tuple):
        return rule
    operator, operands = rule
    verdicts = {judge(operand, true_facts) for operand in operands}
    if operator == "not":
        return None if None in verdicts else False in verdicts
    decisive = operator == "or"
    if decisive in verdicts:
        return decisive
    return None if None in verdicts else not decisive


def facts_in(rule: Rule) -> Iterator[str]:
    if isinstance(rule, str):
        yield rule
    elif isinstance(rule, tuple):
        for operand in rule[1]:
            yield from facts_in(operand)


def _translate(permission: Any, route: Route) -> Rule:
    holder: Any = permission
    if type(permission) is permissions.SingleOperandHolder:
        known = holder.operator_class is permissions.NOT
        return ("not", (_translate(holder.op1_class, route),)) if known else None
    if type(permission) is permissions.OperandHolder:
        operator = _OPERATORS.get(holder.operator_class)
        operands = _translate(holder.op1_class, route), _translate(holder.op2_class, route)
        return None if operator is None else (operator, operands)
    if not isinstance(permission, type) or not _inherits(permission, object, "__new__", "__init__"):
        return None
    if _inherits(permission, permissions.IsAuthenticatedOrReadOnly, "has_permission"):
        return route.method in permissions.SAFE_METHODS or AUTHENTICATED
    if _inherits(permission, permissions.DjangoModelPermissions, "has_permission"):
        needed = _model_permissions(permission, route)
        return ("and", (AUTHENTICATED, needed)) if holder.authenticated_users_only else needed
    return _FIXED.get(getattr(permission, "has_permission", None))


def _model_permissions(permission: Any, route: Route) -> Rule:
    if route.setting("_ignore_model_permissions"):
        return True
    model = getattr(route.setting("queryset"), "model", None)
    if (
        model is None
        or route.setting("get_queryset") not in (None, GenericAPIView.get_queryset)
        or not _inherits(
            permission, permissions.DjangoModelPermissions, "get_required_permissions", "_queryset"
        )
        or not isinstance(permission.perms_map, dict)
        or route.method not in permission.perms_map
    ):
        return None
    return "and", tuple(permission().get_required_permissions(route.method, model))


def _inherits(cls: type, origin: type, *names: str) -> bool:
    return all(getattr(cls, name, None) is getattr(origin, name) for name in names)
