"""Codex keeps a rollout file for each conversation, whose first line says where it was held."""

import os
import re
from collections.abc import Iterator

from robo_memory.harvest.conversations import transcripts
from robo_memory.harvest.conversations.checkouts import Checkouts
from robo_memory.harvest.conversations.values import as_object, folder_from, texts_in, time_of
from robo_memory.model.episodes import ROLES, Conversation, Message
from robo_memory.model.types import Json

_SUBAGENT = re.compile(rb'"source"\s*:\s*\{\s*"subagent"')
_BEFORE_THE_ID = re.compile(r"^rollout-(?:\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-)?")


def files(checkouts: Checkouts) -> list[str]:
    home = folder_from("CODEX_HOME", "~/.codex")
    return [
        os.path.join(folder, name)
        for kept_in in ("sessions", "archived_sessions")
        for folder, _, names in os.walk(os.path.join(home, kept_in))
        for name in names
        if name.endswith(".jsonl")
    ]


def conversations(path: str, checkouts: Checkouts) -> Iterator[Conversation]:
    folder, around = transcripts.opening(path)
    if checkouts.hold(folder) and not _SUBAGENT.search(around):
        name = _BEFORE_THE_ID.sub("", os.path.basename(path).removesuffix(".jsonl"))
        yield transcripts.described("codex", name, path, folder)


def messages(conversation: Conversation, checkouts: Checkouts, position: Json) -> Iterator[Message]:
    for line, record in transcripts.records(conversation.path, position):
        kind, payload = record.get("type"), as_object(record.get("payload"))
        if kind == "turn_context" and "cwd" in payload:
            position["folder"] = payload["cwd"]  # It can be resumed in another repository.
        is_message = (kind, payload.get("type")) == ("response_item", "message")
        is_speech = is_message and payload.get("role") in ROLES and not _is_injected(payload)
        if is_speech and checkouts.hold(position.get("folder", conversation.folder)):
            for text in texts_in(payload.get("content"), ("input_text", "output_text", "text")):
                yield Message(payload["role"], text, time_of(record.get("timestamp")), line)


def _is_injected(payload: Json) -> bool:
    """Codex sends its own context in the user's role. Newer versions label it."""
    labels = as_object(payload.get("internal_chat_message_metadata_passthrough"))
    kinds = labels.get("content_item_kinds")
    if payload["role"] != "user" or not (kinds and isinstance(kinds, list)):
        return False
    return not any(str(kind).startswith(("user.", "unknown")) for kind in kinds)
