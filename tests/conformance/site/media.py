"""The smallest picture and sound."""

import wave
from io import BytesIO

from PIL import Image


def png():
    Image.new("RGB", (1, 1), "red").save(file := BytesIO(), "PNG")
    return file.getvalue()


def wav():
    with wave.open(file := BytesIO(), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(b"\x80" * 8)
    return file.getvalue()
