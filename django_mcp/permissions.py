"""DRF permissions that tell an agent's request from any other."""

from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.views import APIView

from django_mcp.context import get_context


class IsMCPCall(BasePermission):
    """Keeps a view off the REST API. ``~IsMCPCall`` keeps agents out of one."""

    def has_permission(self, request: Request, view: APIView) -> bool:
        return bool(get_context(request))

    # The inherited True would make ~IsMCPCall refuse every object to everyone.
    def has_object_permission(self, request: Request, view: APIView, obj: object) -> bool:
        return self.has_permission(request, view)
