"""A task's id as its caller knows it: all that a poll needs, signed."""

from time import time
from typing import NamedTuple, Self

from django.core import signing

from django_mcp.contrib.tasks.notes import Notes

_SALT = "django_mcp.tasks"


class Handle(NamedTuple):
    backend: str
    result_id: str
    owner: str
    #: Seconds since the epoch.
    created: int
    #: Seconds from then until it expires.
    lifetime: int
    #: The parameters in its URL besides the id, such as a tenant.
    prefix: dict[str, str]
    #: The path of the view that made it, if that view has authenticators of its own.
    origin: str = ""
    #: The tool whose output schema the result must keep to, if any.
    tool: str = ""

    @classmethod
    def open(cls, task_id: str) -> Self | None:
        """Return None for an id that is not ours or has expired."""
        try:
            handle = cls(*signing.Signer(salt=_SALT).unsign_object(task_id))
        except (signing.BadSignature, UnicodeEncodeError):
            return None
        return handle if handle.seconds_left > 0 else None

    def seal(self) -> str:
        return signing.Signer(salt=_SALT).sign_object(self)

    @property
    def seconds_left(self) -> float:
        return self.created + self.lifetime - time()

    @property
    def notes(self) -> Notes:
        return Notes(self.backend, self.result_id)
