"""A file, as an argument carries it."""

import mimetypes
import re
from contextlib import suppress
from typing import Any
from urllib.parse import quote

import msgspec
from django.http.multipartparser import MultiPartParser

from django_mcp.exceptions import ArgumentError, quoted

_MEDIA_TYPE = re.compile(r"[\w.+-]+/[\w.+-]+( *;[ -~]*)?", re.ASCII)
_DATA_URL = re.compile(r"data:[^,]{0,200};base64,")
_RESPELLINGS = {"-": "+", "_": "/", **dict.fromkeys(" \t\r\n", "")}
_LONGEST_NAME = 255  # bytes, as on most file systems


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
    filename: str
    content_base64: str
    content_type: str | None = None


def read_upload(value: dict[str, Any]) -> Upload:
    try:
        file = msgspec.convert(value, _File)
    except msgspec.ValidationError as error:
        raise ArgumentError(
            f"A file is {{filename, content_base64, content_type}}: {str(error)[:200]}."
        ) from None
    return Upload(_name_of(file), _content_of(file), _type_of(file))


def undeclared_uploads(value: Any) -> Any:
    """Read a value that no schema describes as a file, or a list of files, if it looks like one."""
    if type(value) is list and value and all(map(_looks_like_a_file, value)):
        return [read_upload(item) for item in value]
    return read_upload(value) if _looks_like_a_file(value) else value


def _looks_like_a_file(value: Any) -> bool:
    return type(value) is dict and value.keys() - {"content_type"} == {"filename", "content_base64"}


def _name_of(file: _File) -> str:
    if len(file.filename.encode()) > _LONGEST_NAME:
        raise ArgumentError(f"A filename can be at most {_LONGEST_NAME} bytes long.")
    # Django drops, without a word, a file whose name has nothing left once it is made safe.
    if not MultiPartParser.sanitize_file_name(None, file.filename):  # type: ignore[arg-type]
        raise ArgumentError(f"{quoted(file.filename)} is not a filename such as 'photo.png'.")
    return file.filename


def _content_of(file: _File) -> bytes:
    text = file.content_base64
    # msgspec is several times as fast as the standard library's decoder.
    with suppress(msgspec.ValidationError):
        return msgspec.convert(text, bytes)
    # Browsers make data: URLs, and encoders wrap lines, drop padding or use the URL-safe alphabet.
    if header := _DATA_URL.match(text):
        text = text[header.end() :]
    for written, meant in _RESPELLINGS.items():
        text = text.replace(written, meant)
    try:
        return msgspec.convert(text + "=" * (-len(text) % 4), bytes)
    except msgspec.ValidationError:
        raise ArgumentError(
            f"The content_base64 of {quoted(file.filename)} is not base64."
        ) from None


def _type_of(file: _File) -> str:
    # guess_type() reads its argument as a URL, so it gets the suffixes alone.
    suffixes = re.sub(r"[^\w.]", "", file.filename.partition(".")[2])
    guessed, compression = mimetypes.guess_type(f"file.{suffixes}")
    content_type = file.content_type or (not compression and guessed) or "application/octet-stream"
    if not _MEDIA_TYPE.fullmatch(content_type):
        raise ArgumentError(f"{quoted(content_type)} is not a content_type such as 'image/png'.")
    return content_type
