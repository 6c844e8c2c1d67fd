"""This module reads and writes the files that the user named."""

import os

from robo_memory.errors import ValidationError
from robo_memory.store import files
from robo_memory.store.foreign import SQLITE_HEADER
from robo_memory.text.decoding import decode, read_bounded


def is_database(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return file.read(len(SQLITE_HEADER)) == SQLITE_HEADER


def save(path: str, text: str) -> None:
    """Write a file so that a crash leaves the old one or the new one."""
    try:
        if is_database(path):
            raise ValidationError(f"{path} is a database", "name another file as output")
        if os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as pipe:
                pipe.write(text.encode())
        else:
            files.replace(os.path.realpath(path), text.encode())
    except OSError as error:
        raise ValidationError(
            f"cannot write {path}: {error.strerror}", "check the path, its mode and the free space"
        ) from None


def content_of(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return read_bounded(file, path)
    except OSError as error:
        raise ValidationError(
            f"cannot read {path}: {error.strerror}", "check the file's name and mode"
        ) from None


def text_of(source: bytes | str) -> tuple[str, str]:
    """Return the text of these bytes or of this path, and a name for it in messages."""
    name = "the input" if isinstance(source, bytes) else source
    data = source if isinstance(source, bytes) else content_of(name)
    if data.startswith(SQLITE_HEADER):
        raise ValidationError(f"{name} is a database", "give its path to `roco import`")
    return decode(data, name), name
