"""Streams a file of JSON lines that its agent may still be writing."""

import json
import os
import re
import stat
import zlib
from collections.abc import Iterator
from contextlib import suppress
from io import BufferedReader

from robo_memory.harvest.conversations.values import decoded, time_of
from robo_memory.model.episodes import Conversation
from robo_memory.model.types import Json

LONGEST_LINE = 4 * 1024 * 1024
_SEAM = 256
_BLOCK = 16 * 1024
# Inside a JSON string these quotes would be escaped, so nothing that was said can match.
_FOLDER = re.compile(rb'"cwd"\s*:\s*("(?:[^"\\]|\\.){1,4096}")')


def described(agent: str, name: str, path: str, folder: str) -> Conversation:
    status = os.stat(path)
    modified, version = time_of(status.st_mtime * 1000), f"{status.st_size} {status.st_mtime_ns}"
    name = name.encode(errors="replace").decode()
    return Conversation(agent, name, path, folder, status.st_size, modified or "", version)


def opening(path: str) -> tuple[str, bytes]:
    """The first working directory that it names, and the bytes around that, undecoded."""
    with _opened(path) as file:
        window = b""
        while file.tell() < 4 * LONGEST_LINE and (block := file.read(_BLOCK)):
            window = window[-_BLOCK:] + block
            if found := _FOLDER.search(window):
                with suppress(ValueError):
                    return json.loads(found[1]), window
                break
    return "", b""


def records(path: str, position: Json) -> Iterator[tuple[int | None, Json]]:
    """Line numbers and objects from `position` on, which is kept up to date.

    If it has `at_most`, no more than so many bytes are read, from the file's end. Lines cannot
    be numbered after such a jump.
    """
    with _opened(path) as file:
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
            position.update(offset=file.tell(), line=line, seam=None)
            if record:
                is_understood = True
                yield number, record
        if file.tell() and not is_understood:
            position.clear()
            raise OSError(0, "it holds no JSON lines")
        position["seam"] = _seam(file, position["offset"])


def _resume(file: BufferedReader, position: Json) -> None:
    offset, size = position.get("offset", 0), os.fstat(file.fileno()).st_size
    was_rewritten = offset > size or position.get("seam") not in (None, _seam(file, offset))
    if was_rewritten or not offset:
        position.update(offset=0, line=1)
        position.pop("folder", None)
    earliest = size - position.pop("at_most", size)
    if earliest > position["offset"]:
        position.update(offset=earliest, line=None)
    file.seek(position["offset"])


def _seam(file: BufferedReader, offset: int) -> int:
    file.seek(max(0, offset - _SEAM))
    return zlib.crc32(file.read(min(offset, _SEAM)))


def _skip_line(file: BufferedReader) -> bool:
    while rest := file.readline(LONGEST_LINE):
        if rest.endswith(b"\n"):
            return True
    return False


def _opened(path: str) -> BufferedReader:
    # Opening a pipe would wait for ever.
    if not stat.S_ISREG(os.stat(path).st_mode):
        raise OSError(0, "it is not a regular file")
    return open(path, "rb")
