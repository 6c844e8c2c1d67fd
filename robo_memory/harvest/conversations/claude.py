"""Claude Code keeps a file for each conversation, in a folder named for its working directory."""

import os
import re
from collections.abc import Iterator
from glob import glob

from robo_memory.harvest.conversations import transcripts
from robo_memory.harvest.conversations.checkouts import Checkouts
from robo_memory.harvest.conversations.values import as_object, folder_from, texts_in, time_of
from robo_memory.model.episodes import ROLES, Conversation, Message
from robo_memory.model.types import Json

_LONGEST_NAME = 200  # Longer ones are cut there, and end in a hash.
_NOT_SPEECH = ("isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage", "toolUseResult")


def files(checkouts: Checkouts) -> list[str]:
    """The names lose punctuation, so `repo/2` and `repo-2` look alike. They only narrow it down."""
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


def conversations(path: str, checkouts: Checkouts) -> Iterator[Conversation]:
    folder, _ = transcripts.opening(path)
    if checkouts.hold(folder):
        name = os.path.basename(path).removesuffix(".jsonl")
        yield transcripts.described("claude", name, path, folder)


def messages(conversation: Conversation, checkouts: Checkouts, position: Json) -> Iterator[Message]:
    for line, record in transcripts.records(conversation.path, position):
        role, message = record.get("type"), as_object(record.get("message"))
        if role not in ROLES or any(map(record.get, _NOT_SPEECH)):
            continue
        # A conversation can move on to another repository.
        is_here = checkouts.hold(record.get("cwd", conversation.folder))
        if is_here and message.get("model") != "<synthetic>":
            for text in texts_in(message.get("content"), ("text",)):
                yield Message(str(role), text, time_of(record.get("timestamp")), line)
