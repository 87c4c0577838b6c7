"""A file, as an argument carries it."""

import mimetypes
import re
from base64 import b64decode
from typing import Annotated, Any
from urllib.parse import quote

import msgspec

from django_mcp.exceptions import ArgumentError, quoted

_MEDIA_TYPE = re.compile(r"[\w.+-]+/[\w.+-]+(\s*;[ -~]*)?", re.ASCII)
_DATA_URL = re.compile(r"\Adata:[^,]{0,200};base64,")


# Not a dataclass or a Struct: the JSON encoder must refuse it, which is how a file is noticed.
class Upload:
    def __init__(self, filename: str, content: bytes, content_type: str) -> None:
        self.filename = filename
        self.content = content
        self.content_type = content_type

    @property
    def disposition(self) -> str:
        """The file's name as a header parameter, encoded so that any name stays one value."""
        return f"filename*=UTF-8''{quote(self.filename, safe='')}"


class _File(msgspec.Struct, forbid_unknown_fields=True):
    filename: Annotated[str, msgspec.Meta(min_length=1, max_length=255)]
    content_base64: str
    content_type: str | None = None


def read_upload(value: dict[str, Any]) -> Upload:
    try:
        file = msgspec.convert(value, _File)
    except msgspec.ValidationError as error:
        raise ArgumentError(
            f"A file is {{filename, content_base64, content_type}}: {error}."
        ) from None
    # Encoders wrap lines and drop padding, and browsers make data: URLs.
    text = "".join(_DATA_URL.sub("", file.content_base64).split()).rstrip("=")
    try:
        content = b64decode(text + "=" * (-len(text) % 4), validate=True)
    except ValueError:
        raise ArgumentError(
            f"The content_base64 of {quoted(file.filename)} is not base64."
        ) from None
    content_type = (
        file.content_type or mimetypes.guess_type(file.filename)[0] or "application/octet-stream"
    )
    if not _MEDIA_TYPE.fullmatch(content_type) or re.search(r"[\r\n]", content_type):
        raise ArgumentError(f"{quoted(content_type)} is not a content_type such as 'image/png'.")
    return Upload(file.filename, content, content_type)
