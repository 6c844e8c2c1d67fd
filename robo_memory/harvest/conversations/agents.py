"""This module finds and reads the conversations of Claude Code, Codex and OpenCode.

The agents' formats are their own and change often, so a value may be of any shape.
"""

import json
import os
import re
import stat
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from glob import glob
from io import BufferedReader
from typing import NamedTuple

from robo_memory.errors import StoreError
from robo_memory.harvest.conversations.checkouts import Checkouts
from robo_memory.model.harvest import ROLES, Conversation, Message, Position
from robo_memory.model.progress import counting
from robo_memory.model.times import stamp
from robo_memory.model.types import Json
from robo_memory.store.opencode import OpenCodeFile
from robo_memory.text.decoding import to_text

_LONGEST_NAME = 200  # Longer ones are cut there, and end in a hash.
_NOT_SPEECH = ("isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage", "toolUseResult")

_SUBAGENT = re.compile(rb'"source"\s*:\s*\{\s*"subagent"')
_BEFORE_THE_ID = re.compile(r"^rollout-(?:\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-)?")

LONGEST_LINE = 4 * 1024 * 1024
_CHECKED_BYTES = 256
_BLOCK = 16 * 1024
# Inside a JSON string these quotes would be escaped, so nothing that was said can match.
_FOLDER = re.compile(rb'"cwd"\s*:\s*("(?:[^"\\]|\\.){1,4096}")')


class Format(NamedTuple):
    """A format says how one agent keeps its conversations."""

    files: Callable[[Checkouts], list[str]]
    # It yields those in a file that were held in one of the checkouts, without reading content.
    conversations: Callable[[str, Checkouts], Iterator[Conversation]]
    # It yields what was said after the position, which starts empty and is kept up to date.
    messages: Callable[[Conversation, Checkouts, Position], Iterator[Message]]


def discover(checkouts: Checkouts, warn: Callable[[str], None]) -> list[Conversation]:
    """List the conversations, the newest first. Of two copies of one, the newer counts."""
    found: list[Conversation] = []
    for each in FORMATS.values():
        for path in counting("Looking for conversations", sorted(each.files(checkouts))):
            with skipping_if_unreadable(path, warn):
                found += each.conversations(path, checkouts)
    by_id = {each.id: each for each in sorted(found, key=lambda each: each.modified)}
    return sorted(by_id.values(), key=lambda each: each.modified, reverse=True)


@contextmanager
def skipping_if_unreadable(path: str, warn: Callable[[str], None]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        warn(f"{path} was skipped: {error.strerror}")
    except StoreError as error:
        warn(f"{path} was skipped, as it is locked, damaged or of a new layout: {error.message}")


def _claude_files(checkouts: Checkouts) -> list[str]:
    """List the likely transcripts: Claude Code names their folders for the working directory.

    The names lose punctuation, so `repo/2` and `repo-2` look alike, and only narrow it down.
    """
    projects = os.path.join(_folder_from("CLAUDE_CONFIG_DIR", "~/.claude"), "projects")
    likely = tuple(_letters(top[: _LONGEST_NAME // 2]) for top in checkouts.tops)
    return [
        os.path.join(projects, project, name)
        for project in glob("*", root_dir=projects)
        if _letters(project).startswith(likely)
        for name in glob("*.jsonl", root_dir=os.path.join(projects, project))
    ]


def _letters(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9]", "", name)


def _claude_conversations(path: str, checkouts: Checkouts) -> Iterator[Conversation]:
    folder, _ = _first_folder(path)
    if checkouts.contain(folder):
        name = os.path.basename(path).removesuffix(".jsonl")
        yield _file_conversation("claude", name, path, folder)


def _claude_messages(
    conversation: Conversation, checkouts: Checkouts, position: Position
) -> Iterator[Message]:
    for line, record in _json_records(conversation.path, position):
        role, message = record.get("type"), _as_object(record.get("message"))
        if role not in ROLES or any(map(record.get, _NOT_SPEECH)):
            continue
        # A conversation can move on to another repository.
        is_here = checkouts.contain(record.get("cwd", conversation.folder))
        if is_here and message.get("model") != "<synthetic>":
            for text in _texts_in(message.get("content"), ("text",)):
                yield Message(str(role), text, _time_of(record.get("timestamp")), line)


def _codex_files(checkouts: Checkouts) -> list[str]:
    """List the rollout files. The first line of each says where its conversation was held."""
    home = _folder_from("CODEX_HOME", "~/.codex")
    return [
        os.path.join(folder, name)
        for kept_in in ("sessions", "archived_sessions")
        for folder, _, names in os.walk(os.path.join(home, kept_in))
        for name in names
        if name.endswith(".jsonl")
    ]


def _codex_conversations(path: str, checkouts: Checkouts) -> Iterator[Conversation]:
    folder, around = _first_folder(path)
    if checkouts.contain(folder) and not _SUBAGENT.search(around):
        name = _BEFORE_THE_ID.sub("", os.path.basename(path).removesuffix(".jsonl"))
        yield _file_conversation("codex", name, path, folder)


def _codex_messages(
    conversation: Conversation, checkouts: Checkouts, position: Position
) -> Iterator[Message]:
    for line, record in _json_records(conversation.path, position):
        kind, payload = record.get("type"), _as_object(record.get("payload"))
        if kind == "turn_context" and "cwd" in payload:
            position["folder"] = payload["cwd"]  # It can be resumed in another repository.
        is_message = (kind, payload.get("type")) == ("response_item", "message")
        is_speech = is_message and payload.get("role") in ROLES and not _is_injected(payload)
        if is_speech and checkouts.contain(position.get("folder", conversation.folder)):
            for text in _texts_in(payload.get("content"), ("input_text", "output_text", "text")):
                yield Message(payload["role"], text, _time_of(record.get("timestamp")), line)


def _is_injected(payload: Json) -> bool:
    """Codex sends its own context in the user's role. Newer versions label it."""
    labels = _as_object(payload.get("internal_chat_message_metadata_passthrough"))
    kinds = labels.get("content_item_kinds")
    if payload["role"] != "user" or not (kinds and isinstance(kinds, list)):
        return False
    return not any(str(kind).startswith(("user.", "unknown")) for kind in kinds)


def _opencode_files(checkouts: Checkouts) -> list[str]:
    folder = os.path.join(_folder_from("XDG_DATA_HOME", "~/.local/share"), "opencode")
    paths = (os.path.join(folder, name) for name in glob("opencode*.db", root_dir=folder))
    return list(filter(os.path.isfile, paths))


def _opencode_conversations(path: str, checkouts: Checkouts) -> Iterator[Conversation]:
    with closing(OpenCodeFile(path)) as file:
        for session, folder in file.sessions():
            if checkouts.contain(folder):
                name = str(session)
                parts, updated = file.extent(name)
                modified, version = _time_of(updated) or "", f"{parts} {updated}"
                yield Conversation("opencode", name, path, str(folder), None, modified, version)


def _opencode_messages(
    conversation: Conversation, checkouts: Checkouts, position: Position
) -> Iterator[Message]:
    with closing(OpenCodeFile(conversation.path)) as file:
        for part in file.text_parts(conversation.name, position.get("updated", 0)):
            position["updated"] = part.updated
            text = _decoded(part.data).get("text")
            if part.role in ROLES and isinstance(text, str):
                yield Message(str(part.role), text, _time_of(part.created))


FORMATS = {
    "claude": Format(_claude_files, _claude_conversations, _claude_messages),
    "codex": Format(_codex_files, _codex_conversations, _codex_messages),
    "opencode": Format(_opencode_files, _opencode_conversations, _opencode_messages),
}


def _file_conversation(agent: str, name: str, path: str, folder: str) -> Conversation:
    status = os.stat(path)
    modified, version = _time_of(status.st_mtime * 1000), f"{status.st_size} {status.st_mtime_ns}"
    name = name.encode(errors="replace").decode()
    return Conversation(agent, name, path, folder, status.st_size, modified or "", version)


def _first_folder(path: str) -> tuple[str, bytes]:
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


def _json_records(path: str, position: Position) -> Iterator[tuple[int | None, Json]]:
    """Stream line numbers and objects from `position` on, while the agent may still be writing.

    `position` is kept up to date. If it has `at_most`, no more than so many bytes are read, from
    the file's end. Lines cannot be numbered after such a jump.
    """
    with _open_regular(path) as file:
        _resume(file, position)
        line, is_understood = position["line"], position["offset"] > 0
        while data := file.readline(LONGEST_LINE):
            is_ended = data.endswith(b"\n")
            if len(data) == LONGEST_LINE and not is_ended:
                record, is_ended = {}, _skip_line(file)
            else:
                record = _decoded(data)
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
    seam = position.get("seam")
    was_rewritten = offset > size or seam not in (None, _checksum_before(file, offset))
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


def _decoded(data: bytes) -> Json:
    try:
        return _as_object(json.loads(to_text(data, "replace")))
    except (ValueError, RecursionError):
        return {}


def _as_object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def _texts_in(content: object, kinds: Collection[str]) -> list[str]:
    """Content is a string, or a list of blocks of which only some kinds are speech."""
    if not isinstance(content, list):
        return [content] if isinstance(content, str) else []
    blocks = (each for each in map(_as_object, content) if str(each.get("type")) in kinds)
    return [each["text"] for each in blocks if isinstance(each.get("text"), str)]


def _time_of(value: object) -> str | None:
    """Convert a time from ISO 8601, or from milliseconds since 1970."""
    with suppress(ValueError, OverflowError, OSError):
        if isinstance(value, str):
            return stamp(datetime.fromisoformat(value))
        if isinstance(value, int | float):
            return stamp(datetime.fromtimestamp(value / 1000, UTC))
    return None


def _folder_from(variable: str, default: str) -> str:
    return os.path.abspath(os.path.expanduser(os.environ.get(variable) or default))
