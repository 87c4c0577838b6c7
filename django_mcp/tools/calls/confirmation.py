"""``confirm=True``: the question that is put to the person before a view runs."""

import json
from typing import Any

from rest_framework import serializers

from django_mcp.tools.calls.call import Call
from django_mcp.tools.calls.inquiry import Unanswered


class ConfirmationSerializer(serializers.Serializer[Any]):
    confirm = serializers.BooleanField(label="Go ahead")


def confirm(call: Call, heading: str) -> None:
    """Return only if the person has agreed to this very call."""
    message = f"Allow this call?\n\n{_visible(heading)}"
    if call.arguments:
        shown = json.dumps(
            _without_files(call.arguments), indent=2, ensure_ascii=False, sort_keys=True
        )
        message += "\n\n" + "\n".join(map(_visible, shown.split("\n")))
    if not call.elicit(message, ConfirmationSerializer, key="confirm")["confirm"]:
        raise Unanswered.declined()


def _visible(text: str) -> str:
    """Spell out the characters with which a model could hide or reorder what the person reads."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def _without_files(value: Any) -> Any:
    match value:
        case {"filename": str(), "content_base64": str(content)}:
            return {**value, "content_base64": f"({len(content) * 3 // 4:,} bytes)"}
        case dict():
            return {key: _without_files(item) for key, item in value.items()}
        case list():
            return [_without_files(item) for item in value]
    return value
