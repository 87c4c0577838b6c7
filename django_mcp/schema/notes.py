"""A field's description, as a model reads it. Every word costs context, in every tool."""

import inspect
import json
import re
from collections.abc import Sequence
from typing import Any

# How drf-spectacular appends each choice to a description.
_LABEL_LINE = re.compile(r"^\* `(.*?)` - (.*)$\n?", re.MULTILINE)


def describe(
    text: str,
    *,
    form: str | None = None,
    unlisted: Sequence[Any] = (),
    sentences: Sequence[str] = (),
) -> str:
    """Tidy a description, and add the value's form and the choices that no enum lists."""
    if not (text or form or unlisted or sentences):
        return ""
    labels = {value: label.strip() for value, label in _LABEL_LINE.findall(text)}
    text = inspect.cleandoc(_LABEL_LINE.sub("", text)).strip()
    if form and form.lower() not in text.lower():
        text = f"{text} ({form})" if text else form
    if unlisted:
        listed = [_labelled(json.dumps(value), labels.get(str(value), "")) for value in unlisted]
        choices = f"One of: {', '.join(listed)}."
    else:
        listed = [f"{value} ({label})" for value, label in labels.items() if _adds(value, label)]
        choices = f"Labels: {', '.join(listed)}." if listed else ""
    *leading, last = [part for part in (text, choices, *sentences) if part] or [""]
    return " ".join([*(part if part[-1] in ".!?:" else f"{part}." for part in leading), last])


def _labelled(value: str, label: str) -> str:
    return f"{value} ({label})" if _adds(value, label) else value


def _adds(value: str, label: str) -> bool:
    """Whether a label says more than its value does, as "In review" does not for "in_review"."""
    value, label = (re.sub(r"[\s_-]", "", text).casefold() for text in (value, label))
    return bool(value and label) and value != label
