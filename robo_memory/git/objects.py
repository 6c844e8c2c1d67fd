"""Git's object database, read through one process however many objects are asked for."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from robo_memory.errors import GitError
from robo_memory.git.process import Child, Git

FOLDER, FILE, SYMLINK, SUBMODULE = "40000", "100644", "120000", "160000"
_MAX_FOLDERS_KEPT = 2000
# The requests must fit into a pipe, or git and we could each wait for the other to read.
_MAX_ASKED_AT_ONCE = 50


class Entry(NamedTuple):
    mode: str
    blob: str


class Folder:
    """A tree's entries. Most are never asked for, so they stay as git wrote them."""

    def __init__(self, content: bytes, id_length: int) -> None:
        found = re.findall(rb"(?s)([0-7]+) ([^\0]+)\0(.{%d})" % id_length, content)
        self._entries = {entry[1]: entry for entry in found}

    def get(self, name: str) -> Entry | None:
        found = self._entries.get(os.fsencode(name))
        return found and Entry(found[0].decode().lstrip("0"), found[2].hex())

    @cached_property
    def ids(self) -> frozenset[bytes]:
        return frozenset(entry[2] for entry in self._entries.values())

    @cached_property
    def subfolders(self) -> list[str]:
        mode = FOLDER.encode()
        return [entry[2].hex() for entry in self._entries.values() if entry[0].lstrip(b"0") == mode]

    def names_differing(self, other: Folder) -> set[str]:
        differing = {*self._entries.values()} ^ {*other._entries.values()}
        return {os.fsdecode(entry[1]) for entry in differing}

    def entries(self) -> dict[str, Entry]:
        names = map(os.fsdecode, self._entries)
        return {name: entry for name in names if (entry := self.get(name))}


class _Object:
    def __init__(self, object_id: str, kind: str, content: bytes) -> None:
        self.id, self.kind, self.content = object_id, kind, content


class Objects:
    def __init__(self, git: Git) -> None:
        self._git = git
        self._reader: Child | None = None
        self._folders: dict[str, Folder] = {}
        self._at_hand: dict[str, bytes] = {}
        self._runs: dict[str, list[str]] = {}  # by their first id
        self._unanswered: list[str] = []

    def start(self) -> Child:
        self._reader = self._reader or self._git.converse("cat-file", "--batch")
        return self._reader

    def close(self) -> None:
        if self._reader:
            self._reader.finish()
            self._reader, self._unanswered = None, []

    def tidy(self) -> None:
        """Between the operations of a lasting process, which must not grow."""
        self._at_hand.clear()
        self._runs.clear()
        if len(self._folders) > _MAX_FOLDERS_KEPT:
            self._folders.clear()

    def read(self, object_id: str) -> bytes | None:
        """The object's content, or None if git does not have it."""
        if object_id in self._at_hand:
            return self._at_hand[object_id]
        found = self._fetch(object_id) if is_object_id(object_id) else None
        return found.content if found else None

    def expect(self, object_ids: Iterable[str]) -> None:
        """These will be read in this order, so git can fetch the next while we work on one."""
        lacking = (key for key in object_ids if not (key in self._at_hand or key in self._folders))
        ids = list(filter(is_object_id, dict.fromkeys(lacking)))
        starts = range(0, len(ids), _MAX_ASKED_AT_ONCE)
        self._runs = {ids[start]: ids[start : start + _MAX_ASKED_AT_ONCE] for start in starts}

    def expect_names(self, names: Sequence[str]) -> None:
        """The same for a few of our own expressions."""
        if names:
            self._runs[names[0]] = list(names)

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

    def folder(self, tree: str | None) -> Folder:
        if tree is None:
            return Folder(b"", 20)
        if tree not in self._folders:
            content = self.read(tree)
            if content is None:
                raise GitError(f"git has lost tree {tree}", "run `git fsck`")
            self._folders[tree] = Folder(content, len(tree) // 2)
        return self._folders[tree]

    def _fetch(self, name: str) -> _Object | None:
        reader = self.start()
        if name not in self._unanswered:
            run = self._runs.pop(name, [name])
            reader.send(os.fsencode("\n".join(run)))
            self._unanswered += run
        while self._unanswered.pop(0) != name:
            _next_object(reader)
        return _next_object(reader)


def _next_object(reader: Child) -> _Object | None:
    header = reader.receive().split()
    if len(header) != 3 or not header[2].isdigit():
        return None
    content = reader.replies.read(int(header[2]))
    reader.replies.read(1)
    return _Object(header[0].decode(), header[1].decode(), content)


def is_object_id(text: str) -> bool:
    """Stored ids may come from strangers, and git would read other text as an expression."""
    return len(text) in (40, 64) and not text.strip("0123456789abcdef")
