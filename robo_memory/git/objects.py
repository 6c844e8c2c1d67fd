"""Git's object database, read through one process however many objects are asked for."""

from __future__ import annotations

import os
import re

from robo_memory.errors import GitError
from robo_memory.git.process import Child, Git
from robo_memory.lean import NamedTuple

FOLDER, FILE, SYMLINK, SUBMODULE = "40000", "100644", "120000", "160000"


class Entry(NamedTuple):
    mode: str
    blob: str


class _Object:
    def __init__(self, object_id: str, kind: str, content: bytes) -> None:
        self.id, self.kind, self.content = object_id, kind, content


class Objects:
    def __init__(self, git: Git) -> None:
        self._git = git
        self._reader: Child | None = None
        self._folders: dict[str, dict[str, Entry]] = {}
        self._at_hand: dict[str, bytes] = {}

    def start(self) -> Child:
        self._reader = self._reader or self._git.converse("cat-file", "--batch")
        return self._reader

    def close(self) -> None:
        if self._reader:
            self._reader.finish()
            self._reader = None

    def read(self, object_id: str) -> bytes | None:
        """The object's content, or None if git does not have it."""
        if object_id in self._at_hand:
            return self._at_hand[object_id]
        found = self._fetch(object_id) if is_object_id(object_id) else None
        return found.content if found else None

    def lend(self, blob: str, content: bytes) -> None:
        """Make a file on disk readable by its id, without writing it into the repository."""
        self._at_hand[blob] = content

    def tree_of(self, object_id: str) -> str | None:
        """The tree that a commit or tree id stands for, or None if git does not have it."""
        found = self._fetch(f"{object_id}^{{tree}}") if is_object_id(object_id) else None
        return found.id if found else None

    def named(self, name: str, kind: str = "commit") -> str | None:
        """The id of the object of this kind that one of our own expressions names."""
        found = self._fetch(name)
        if found is None or found.kind != kind:
            return None
        self._at_hand[found.id] = found.content
        return found.id

    def folder(self, tree: str) -> dict[str, Entry]:
        if tree not in self._folders:
            content = self.read(tree)
            if content is None:
                raise GitError(f"git has lost tree {tree}", "run `git fsck`")
            entries = re.findall(rb"(?s)([0-7]+) ([^\0]+)\0(.{%d})" % (len(tree) // 2), content)
            self._folders[tree] = {
                os.fsdecode(name): Entry(mode.decode().lstrip("0"), raw_id.hex())
                for mode, name, raw_id in entries
            }
        return self._folders[tree]

    def _fetch(self, name: str) -> _Object | None:
        reader = self.start()
        header = reader.ask(os.fsencode(name)).split()
        if len(header) != 3 or not header[2].isdigit():
            return None
        content = reader.replies.read(int(header[2]))
        reader.replies.read(1)
        return _Object(header[0].decode(), header[1].decode(), content)


def is_object_id(text: str) -> bool:
    """Stored ids may come from strangers, and git would read other text as an expression."""
    return len(text) in (40, 64) and not text.strip("0123456789abcdef")
