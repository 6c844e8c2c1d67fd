"""This module finds and reads the conversations of Claude Code, Codex and OpenCode."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from glob import glob
from typing import NamedTuple

from robo_memory.errors import StoreError
from robo_memory.harvest.conversations import transcripts
from robo_memory.harvest.conversations.checkouts import Checkouts
from robo_memory.harvest.conversations.transcripts import (
    as_object,
    decoded,
    folder_from,
    texts_in,
    time_of,
)
from robo_memory.model.harvest import ROLES, Conversation, Message, Position
from robo_memory.model.progress import counting
from robo_memory.model.types import Json
from robo_memory.store.opencode import OpenCodeFile

_LONGEST_NAME = 200  # Longer ones are cut there, and end in a hash.
_NOT_SPEECH = ("isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage", "toolUseResult")

_SUBAGENT = re.compile(rb'"source"\s*:\s*\{\s*"subagent"')
_BEFORE_THE_ID = re.compile(r"^rollout-(?:\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-)?")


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
    projects = os.path.join(folder_from("CLAUDE_CONFIG_DIR", "~/.claude"), "projects")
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
    folder, _ = transcripts.first_folder(path)
    if checkouts.contain(folder):
        name = os.path.basename(path).removesuffix(".jsonl")
        yield transcripts.file_conversation("claude", name, path, folder)


def _claude_messages(
    conversation: Conversation, checkouts: Checkouts, position: Position
) -> Iterator[Message]:
    for line, record in transcripts.json_records(conversation.path, position):
        role, message = record.get("type"), as_object(record.get("message"))
        if role not in ROLES or any(map(record.get, _NOT_SPEECH)):
            continue
        # A conversation can move on to another repository.
        is_here = checkouts.contain(record.get("cwd", conversation.folder))
        if is_here and message.get("model") != "<synthetic>":
            for text in texts_in(message.get("content"), ("text",)):
                yield Message(str(role), text, time_of(record.get("timestamp")), line)


def _codex_files(checkouts: Checkouts) -> list[str]:
    """List the rollout files. The first line of each says where its conversation was held."""
    home = folder_from("CODEX_HOME", "~/.codex")
    return [
        os.path.join(folder, name)
        for kept_in in ("sessions", "archived_sessions")
        for folder, _, names in os.walk(os.path.join(home, kept_in))
        for name in names
        if name.endswith(".jsonl")
    ]


def _codex_conversations(path: str, checkouts: Checkouts) -> Iterator[Conversation]:
    folder, around = transcripts.first_folder(path)
    if checkouts.contain(folder) and not _SUBAGENT.search(around):
        name = _BEFORE_THE_ID.sub("", os.path.basename(path).removesuffix(".jsonl"))
        yield transcripts.file_conversation("codex", name, path, folder)


def _codex_messages(
    conversation: Conversation, checkouts: Checkouts, position: Position
) -> Iterator[Message]:
    for line, record in transcripts.json_records(conversation.path, position):
        kind, payload = record.get("type"), as_object(record.get("payload"))
        if kind == "turn_context" and "cwd" in payload:
            position["folder"] = payload["cwd"]  # It can be resumed in another repository.
        is_message = (kind, payload.get("type")) == ("response_item", "message")
        is_speech = is_message and payload.get("role") in ROLES and not _is_injected(payload)
        if is_speech and checkouts.contain(position.get("folder", conversation.folder)):
            for text in texts_in(payload.get("content"), ("input_text", "output_text", "text")):
                yield Message(payload["role"], text, time_of(record.get("timestamp")), line)


def _is_injected(payload: Json) -> bool:
    """Codex sends its own context in the user's role. Newer versions label it."""
    labels = as_object(payload.get("internal_chat_message_metadata_passthrough"))
    kinds = labels.get("content_item_kinds")
    if payload["role"] != "user" or not (kinds and isinstance(kinds, list)):
        return False
    return not any(str(kind).startswith(("user.", "unknown")) for kind in kinds)


def _opencode_files(checkouts: Checkouts) -> list[str]:
    folder = os.path.join(folder_from("XDG_DATA_HOME", "~/.local/share"), "opencode")
    paths = (os.path.join(folder, name) for name in glob("opencode*.db", root_dir=folder))
    return list(filter(os.path.isfile, paths))


def _opencode_conversations(path: str, checkouts: Checkouts) -> Iterator[Conversation]:
    with closing(OpenCodeFile(path)) as file:
        for session, folder in file.sessions():
            if checkouts.contain(folder):
                name = str(session)
                parts, updated = file.extent(name)
                modified, version = time_of(updated) or "", f"{parts} {updated}"
                yield Conversation("opencode", name, path, str(folder), None, modified, version)


def _opencode_messages(
    conversation: Conversation, checkouts: Checkouts, position: Position
) -> Iterator[Message]:
    with closing(OpenCodeFile(conversation.path)) as file:
        for part in file.text_parts(conversation.name, position.get("updated", 0)):
            position["updated"] = part.updated
            text = decoded(part.data).get("text")
            if part.role in ROLES and isinstance(text, str):
                yield Message(str(part.role), text, time_of(part.created))


FORMATS = {
    "claude": Format(_claude_files, _claude_conversations, _claude_messages),
    "codex": Format(_codex_files, _codex_conversations, _codex_messages),
    "opencode": Format(_opencode_files, _opencode_conversations, _opencode_messages),
}
