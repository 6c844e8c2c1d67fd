"""This module reads text and JSON lines as editors, shells and Windows really save them."""

import json
import os
from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple

from robo_memory.errors import ValidationError

_MAX_BYTES = 512 << 20
_LONGEST_LINE = 32 << 20
_MAX_RECORDS = 1_000_000
_CHUNK = 1 << 20


class Line(NamedTuple):
    """A line is one record of a file, or why it could not be read."""

    number: int
    content: dict[str, Any] | ValidationError

    def fields(self) -> dict[str, Any]:
        if isinstance(self.content, ValidationError):
            raise self.content
        return self.content


def read_bounded(stream: BinaryIO, name: str) -> bytes:
    is_too_large = stream.seekable() and os.fstat(stream.fileno()).st_size > _MAX_BYTES
    chunks: list[bytes] = []
    while not is_too_large and (chunk := stream.read(_CHUNK)):
        chunks.append(chunk)
        is_too_large = len(chunks) * _CHUNK > _MAX_BYTES
    if is_too_large:
        raise ValidationError(f"{name} is larger than {_MAX_BYTES >> 20} MiB", "split it")
    return b"".join(chunks)


def to_text(data: bytes, errors: str = "strict") -> str:
    """Decode UTF-8, UTF-16 or UTF-32, with or without a byte order mark."""
    return data.decode(json.detect_encoding(data), errors)


def decode(data: bytes, name: str, errors: str = "strict") -> str:
    """Return a file's text with Unix line ends. `name` is what an error calls the file."""
    try:
        text = to_text(data, errors)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ValidationError(
            f"{name} is neither UTF-8 nor UTF-16 (line {line})", "save it as UTF-8"
        ) from None
    # Old DOS tools end a file with Ctrl-Z.
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def json_lines(text: str) -> list[Line]:
    """Read JSON objects, one to a line, indented over several, or in an array."""
    return list(each_json_line(text))


def each_json_line(text: str) -> Iterator[Line]:
    """Yield one at a time, since a decoded record takes several times the memory of its text."""
    for count, line in enumerate(_records(text), 1):
        if count > _MAX_RECORDS:
            raise ValidationError(f"there are more than {_MAX_RECORDS} records", "split the input")
        yield line


def _records(text: str) -> Iterator[Line]:
    position, number, counted = 0, 1, 0
    open_arrays = 0
    decoder = json.JSONDecoder()
    if not text.endswith("\n"):
        text += "\n"
    while position < len(text):
        # A BOM in the middle is what joining two saved files leaves.
        if text[position] in " \t\n,[]\ufeff":
            open_arrays += (text[position] == "[") - (text[position] == "]")
            position += 1
            continue
        number, counted = number + text.count("\n", counted, position), position
        line_end = text.index("\n", position)
        if line_end - position > _LONGEST_LINE:
            yield Line(number, _unreadable(f"the line is over {_LONGEST_LINE >> 20} MiB long"))
            position, open_arrays = line_end, 0
            continue
        # Decoding one line at a time keeps a file of many bad lines linear.
        whole = text[position:line_end].strip() == "{"
        source, start = (text, position) if whole else (text[position:line_end], 0)
        while True:
            try:
                value, end = decoder.raw_decode(source, start)
            except (ValueError, RecursionError) as error:
                yield Line(number, _unreadable(getattr(error, "msg", "too large or too deep")))
                position, open_arrays = line_end, 0
                break
            yield Line(number, value if isinstance(value, dict) else _unreadable("not an object"))
            start = end
            while not whole and start < len(source) and source[start] in " \t,]":
                open_arrays -= source[start] == "]"
                start += 1
            if whole or start == len(source):
                position = end if whole else line_end
                break
    if open_arrays > 0:
        cut_off = ValidationError("not valid JSON: the array has no end", "give the rest of it")
        yield Line(text.count("\n"), cut_off)


def _unreadable(cause: str) -> ValidationError:
    return ValidationError(f"not valid JSON: {cause}", "write one JSON object to a line")
