"""A person's answers, given ahead of a call by a test or a command."""

from collections.abc import Iterable

from django_mcp.protocol.codec import JSONObject
from django_mcp.tools.calls.confirmation import ConfirmationSerializer


class Answers:
    """Takes the params of an elicitation/create request. It declines what it has no answer for."""

    def __init__(self, confirm: bool, forms: Iterable[JSONObject] = ()) -> None:
        self._confirm = confirm
        self._forms = iter(forms)

    def __call__(self, question: JSONObject) -> JSONObject:
        if is_confirmation(question):
            content = {"confirm": True} if self._confirm else None
        else:
            content = next(self._forms, None)
        if content is None:
            content = self.improvise(question)
        if content is None:
            return {"action": "decline"}
        return {"action": "accept", "content": content}

    def improvise(self, question: JSONObject) -> JSONObject | None:
        """Override this to answer what was not answered ahead."""
        return None


def is_confirmation(question: JSONObject) -> bool:
    fields = question.get("requestedSchema", {}).get("properties", {})
    return list(fields) == list(ConfirmationSerializer().fields)
