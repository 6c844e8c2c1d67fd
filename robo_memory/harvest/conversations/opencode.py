"""OpenCode keeps all its conversations in one database."""

import os
from collections.abc import Iterator
from contextlib import closing
from glob import glob

from robo_memory.harvest.conversations.checkouts import Checkouts
from robo_memory.harvest.conversations.values import decoded, folder_from, time_of
from robo_memory.model.episodes import ROLES, Conversation, Message
from robo_memory.model.types import Json
from robo_memory.store.opencode import OpenCodeFile


def files(checkouts: Checkouts) -> list[str]:
    folder = os.path.join(folder_from("XDG_DATA_HOME", "~/.local/share"), "opencode")
    paths = (os.path.join(folder, name) for name in glob("opencode*.db", root_dir=folder))
    return list(filter(os.path.isfile, paths))


def conversations(path: str, checkouts: Checkouts) -> Iterator[Conversation]:
    with closing(OpenCodeFile(path)) as file:
        for session, folder in file.sessions():
            if checkouts.hold(folder):
                name = str(session)
                parts, updated = file.extent(name)
                modified, version = time_of(updated) or "", f"{parts} {updated}"
                yield Conversation("opencode", name, path, str(folder), None, modified, version)


def messages(conversation: Conversation, checkouts: Checkouts, position: Json) -> Iterator[Message]:
    with closing(OpenCodeFile(conversation.path)) as file:
        for part in file.text_parts(conversation.name, position.get("updated", 0)):
            position["updated"] = part.updated
            text = decoded(part.data).get("text")
            if part.role in ROLES and isinstance(text, str):
                yield Message(str(part.role), text, time_of(part.created))
