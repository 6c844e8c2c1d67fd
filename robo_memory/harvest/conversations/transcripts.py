"""This module streams a file of JSON lines that its agent may still be writing.

The agents' formats are their own and change often, so a value may be of any shape.
"""

import json
import os
import re
import stat
import zlib
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from io import BufferedReader

from robo_memory.model.harvest import Conversation, Position
from robo_memory.model.times import stamp
from robo_memory.model.types import Json
from robo_memory.text.decoding import to_text

LONGEST_LINE = 4 * 1024 * 1024
_CHECKED_BYTES = 256
_BLOCK = 16 * 1024
# Inside a JSON string these quotes would be escaped, so nothing that was said can match.
_FOLDER = re.compile(rb'"cwd"\s*:\s*("(?:[^"\\]|\\.){1,4096}")')


def file_conversation(agent: str, name: str, path: str, folder: str) -> Conversation:
    status = os.stat(path)
    modified, version = time_of(status.st_mtime * 1000), f"{status.st_size} {status.st_mtime_ns}"
    name = name.encode(errors="replace").decode()
    return Conversation(agent, name, path, folder, status.st_size, modified or "", version)


def first_folder(path: str) -> tuple[str, bytes]:
    """Return the first working directory that a transcript names, and the bytes around it."""
    with _open_regular(path) as file:
        window = b""
        while file.tell() < 4 * LONGEST_LINE and (block := file.read(_BLOCK)):
            window = window[-_BLOCK:] + block
            if found := _FOLDER.search(window):
                with suppress(ValueError):
                    return json.loads(found[1]), window
                break
    return "", b""


def json_records(path: str, position: Position) -> Iterator[tuple[int | None, Json]]:
    """Yield line numbers and objects from `position` on, and keep that up to date.

    If it has `at_most`, no more than so many bytes are read, from the file's end. Lines cannot
    be numbered after such a jump.
    """
    with _open_regular(path) as file:
        _resume(file, position)
        line, is_understood = position["line"], position["offset"] > 0
        while data := file.readline(LONGEST_LINE):
            is_ended = data.endswith(b"\n")
            if len(data) == LONGEST_LINE and not is_ended:
                record, is_ended = {}, _skip_line(file)
            else:
                record = decoded(data)
            if not (record or is_ended):
                break  # It is half written, and will be whole next time.
            number, line = line, line and line + is_ended
            position.update({"offset": file.tell(), "line": line, "seam": None})
            if record:
                is_understood = True
                yield number, record
        if file.tell() and not is_understood:
            del position["offset"], position["line"]
            position.pop("seam", None)
            raise OSError(0, "it holds no JSON lines")
        position["seam"] = _checksum_before(file, position["offset"])


def _resume(file: BufferedReader, position: Position) -> None:
    offset, size = position.get("offset", 0), os.fstat(file.fileno()).st_size
    was_rewritten = offset > size or position.get("seam") not in (
        None,
        _checksum_before(file, offset),
    )
    if was_rewritten or not offset:
        position.update({"offset": 0, "line": 1})
        position.pop("folder", None)
    earliest = size - position.pop("at_most", size)
    if earliest > position["offset"]:
        # What was passed over may have moved the conversation to another folder.
        position.update({"offset": earliest, "line": None, "folder": ""})
    file.seek(position["offset"])


def _checksum_before(file: BufferedReader, offset: int) -> int:
    file.seek(max(0, offset - _CHECKED_BYTES))
    return zlib.crc32(file.read(min(offset, _CHECKED_BYTES)))


def _skip_line(file: BufferedReader) -> bool:
    while rest := file.readline(LONGEST_LINE):
        if rest.endswith(b"\n"):
            return True
    return False


def _open_regular(path: str) -> BufferedReader:
    # Opening a pipe would wait for ever.
    if not stat.S_ISREG(os.stat(path).st_mode):
        raise OSError(0, "it is not a regular file")
    return open(path, "rb")


def decoded(data: bytes) -> Json:
    try:
        return as_object(json.loads(to_text(data, "replace")))
    except (ValueError, RecursionError):
        return {}


def as_object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def texts_in(content: object, kinds: Collection[str]) -> list[str]:
    """Content is a string, or a list of blocks of which only some kinds are speech."""
    if not isinstance(content, list):
        return [content] if isinstance(content, str) else []
    blocks = (each for each in map(as_object, content) if str(each.get("type")) in kinds)
    return [each["text"] for each in blocks if isinstance(each.get("text"), str)]


def time_of(value: object) -> str | None:
    """Convert a time from ISO 8601, or from milliseconds since 1970."""
    with suppress(ValueError, OverflowError, OSError):
        if isinstance(value, str):
            return stamp(datetime.fromisoformat(value))
        if isinstance(value, int | float):
            return stamp(datetime.fromtimestamp(value / 1000, UTC))
    return None


def folder_from(variable: str, default: str) -> str:
    return os.path.abspath(os.path.expanduser(os.environ.get(variable) or default))
