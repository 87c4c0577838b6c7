"""Who may register a client: anyone, within bounds."""

import logging
from typing import Any

from django.db.models.signals import pre_save
from django.dispatch import receiver
from oauth2_provider.models import get_application_model
from rest_framework.throttling import SimpleRateThrottle

logger = logging.getLogger("django_mcp")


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
def _take_null_for_no_name(instance: Any, **kwargs: Any) -> None:
    # The toolkit lets "client_name": null through to a column that refuses it.
    if instance.name is None:
        instance.name = ""
