"""Who may register a client: anyone, within bounds."""

import logging
import re
from typing import Any

from django.core.exceptions import BadRequest
from django.db.models.signals import pre_save
from django.dispatch import receiver
from oauth2_provider.models import get_application_model
from oauth2_provider.settings import oauth2_settings
from rest_framework.throttling import SimpleRateThrottle

logger = logging.getLogger("django_mcp")

_UNSTORABLE = re.compile(r"[\0\ud800-\udfff]")


class OpenRegistration(SimpleRateThrottle):
    """Each registration hashes a secret and writes two rows, before anyone has signed in."""

    # Generous, as a hosted assistant registers for all its users from a few addresses.
    rate = "600/hour"
    max_bytes = 16 * 1024

    def has_permission(self, request: Any) -> bool:
        # The toolkit words every refusal alike, so only the log can give the cause.
        if len(request.body) > self.max_bytes:
            logger.warning("Refused a client registration of over %d bytes.", self.max_bytes)
            return False
        if not self.allow_request(request, None):  # type: ignore[arg-type]
            logger.warning("Refused a client registration: its address is over %s.", self.rate)
            return False
        return True

    def get_cache_key(self, request: Any, view: Any) -> str:
        return f"django_mcp.registration.{self.get_ident(request)}"


@receiver(pre_save, sender=get_application_model())
def _screen_registration(instance: Any, **kwargs: Any) -> None:
    """The toolkit saves what no column can hold, and asks no permission class about an update."""
    if getattr(instance, "registration_source", None) != "dcr":
        return
    instance.name = instance.name or ""
    text = instance.name + instance.redirect_uris
    if _UNSTORABLE.search(text):
        raise BadRequest("A client's registration has a NUL or half of a surrogate pair.")
    for policy in oauth2_settings.DCR_REGISTRATION_PERMISSION_CLASSES:
        if issubclass(policy, OpenRegistration) and len(text.encode()) > policy.max_bytes:
            raise BadRequest(f"A client's registration is over {policy.max_bytes} bytes.")
