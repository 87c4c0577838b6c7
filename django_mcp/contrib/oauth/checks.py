"""System checks that name each missing piece of an OAuth set-up. Importing registers them."""

from typing import Any

from django.conf import settings
from django.core import checks


@checks.register("django_mcp", checks.Tags.urls)
def check_oauth(**kwargs: Any) -> list[checks.CheckMessage]:
    if not getattr(settings, "ROOT_URLCONF", None):
        return []
    # Not at the top: this module is imported at start-up, with or without OAuth.
    from django_mcp.contrib.oauth.diagnosis import diagnose

    messages = diagnose()
    return list({(message.id, message.msg): message for message in messages}.values())
