"""System checks. docs/checks.md lists them.

This module is imported at start-up, so the work is imported only when a check runs.
"""

from typing import Any

from django.conf import settings
from django.core.checks import CheckMessage, Tags, register


@register("django_mcp", Tags.urls)
def check_servers(**kwargs: Any) -> list[CheckMessage]:
    if not getattr(settings, "ROOT_URLCONF", None):
        return []
    from django_mcp.checks.diagnosis import diagnose

    return diagnose()


@register("django_mcp", deploy=True)
def check_deployment(**kwargs: Any) -> list[CheckMessage]:
    if not getattr(settings, "ROOT_URLCONF", None):
        return []
    from django_mcp.checks.diagnosis import diagnose_deployment

    return diagnose_deployment()
