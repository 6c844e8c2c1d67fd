"""Code can be looked at in three places: a commit, the index and the disk."""

from __future__ import annotations

import os
import stat
from collections.abc import Collection
from functools import cached_property, reduce

from robo_memory.config import SHARED_FOLDER
from robo_memory.errors import GitError
from robo_memory.git.objects import FILE, FOLDER, SUBMODULE, SYMLINK, Entry, Folder, Objects
from robo_memory.git.process import Child, Git

# With rename detection on, the old path of a moved file would not be listed.
RAW_DIFF = ("--raw", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules=dirty")
_MAX_FILES_HASHED_HERE = 200
_LARGEST_FILE_HASHED_HERE = 1 << 20


class Snapshot:
    """A snapshot is a set of files, by their path from the top of the repository."""

    def entry(self, path: str) -> Entry | None:
        raise NotImplementedError

    def files(self, folder: str = "") -> dict[str, Entry]:
        """Return every file below `folder`, which is empty or ends in a slash."""
        raise NotImplementedError

    def changes_since(self, base: Tree) -> set[str]:
        """Return the paths that may differ from `base`. No other path does."""
        raise NotImplementedError


class Tree(Snapshot):
    def __init__(self, objects: Objects, tree_id: str) -> None:
        self._objects = objects
        self.id = tree_id
        self._walked: dict[str, Entry | None] = {"": Entry(FOLDER, tree_id)}
        self._has: dict[str, bool] = {}
        # The commits at which memories were verified have most folders in common.
        self._compared: dict[tuple[str | None, str], dict[str, Entry | None]] = {}

    def entry(self, path: str) -> Entry | None:
        found = self._walk(path)
        return found if found and found.mode != FOLDER else None

    def folder_id(self, folder: str) -> str | None:
        found = self._walk(folder.rstrip("/"))
        return found.blob if found and found.mode == FOLDER else None

    def entries(self, paths: Collection[str]) -> dict[str, Entry | None]:
        """Look up many paths, asking git for all their folders at once."""
        folders = [self.folder_id(path.rpartition("/")[0]) for path in paths]
        self._objects.expect(filter(None, folders))
        return {path: self.entry(path) for path in paths}

    def files(self, folder: str = "") -> dict[str, Entry]:
        everything = self._differences(None, self.folder_id(folder), folder)
        return {path: entry for path, entry in everything.items() if entry}

    def changes_since(self, base: Tree) -> set[str]:
        return set(self._differences(base.id, self.id, ""))

    def has_blob(self, blob: str) -> bool:
        if blob not in self._has:
            wanted = bytes.fromhex(blob)
            self._has[blob] = any(wanted in folder.ids for folder in self._all_folders)
        return self._has[blob]

    @cached_property
    def _all_folders(self) -> list[Folder]:
        found: dict[str, Folder] = {}
        level = [self.id]
        while level:
            self._objects.expect(level)
            found |= {key: self._objects.folder(key) for key in level}
            level = list({inner for key in level for inner in found[key].subfolders} - found.keys())
        return list(found.values())

    def _walk(self, path: str) -> Entry | None:
        if path not in self._walked:
            self._walked[path] = reduce(self._inside, path.split("/"), self._walked[""])
        return self._walked[path]

    def _inside(self, folder: Entry | None, name: str) -> Entry | None:
        if folder is None or folder.mode != FOLDER:
            return None
        return self._objects.folder(folder.blob).get(name)

    def _differences(
        self, old_id: str | None, new_id: str | None, prefix: str
    ) -> dict[str, Entry | None]:
        if old_id == new_id:
            return {}
        if (old_id, prefix) in self._compared:
            return self._compared[old_id, prefix]
        found: dict[str, Entry | None] = {}
        old, new = self._objects.folder(old_id), self._objects.folder(new_id)
        for name in old.names_differing(new):
            old_file, old_folder = _as_file_or_folder(old.get(name))
            new_file, new_folder = _as_file_or_folder(new.get(name))
            if old_file != new_file:
                found[prefix + name] = new_file
            # Shared memories are no code, and there may be thousands of them.
            if prefix + name != SHARED_FOLDER:
                found |= self._differences(old_folder, new_folder, f"{prefix}{name}/")
        return self._compared.setdefault((old_id, prefix), found)


def _as_file_or_folder(entry: Entry | None) -> tuple[Entry | None, str | None]:
    return (None, entry.blob) if entry and entry.mode == FOLDER else (entry, None)


class _Overlay(Snapshot):
    """An overlay is a snapshot that is known by how it differs from the one beneath it."""

    _beneath: Snapshot
    _known_changes: dict[str, Entry | None] | None = None

    @property
    def _changes(self) -> dict[str, Entry | None]:
        # Python 3.11's `cached_property` would make other threads wait for this one's git.
        if self._known_changes is None:
            self._known_changes = _changes_from(self._start_diff())
        return self._known_changes

    def _start_diff(self) -> Child:
        raise NotImplementedError

    def files(self, folder: str = "") -> dict[str, Entry]:
        found = self._beneath.files(folder)
        for path in self._changes:
            if path.startswith(folder):
                if entry := self.entry(path):
                    found[path] = entry
                else:
                    found.pop(path, None)
        return found

    def changes_since(self, base: Tree) -> set[str]:
        return self._beneath.changes_since(base) | self._changes.keys()


class Index(_Overlay):
    def __init__(self, git: Git, head: Tree) -> None:
        self._git = git
        self._beneath = self.head = head
        self._reading: Child | None = None

    def read_ahead(self) -> None:
        """Let git read the index while the caller does other work."""
        if self._known_changes is None:
            self._reading = self._start_diff()

    def close(self) -> None:
        if self._reading:
            self._reading.stop()
            self._reading = None

    def _start_diff(self) -> Child:
        started, self._reading = self._reading, None
        # `git add -N` only announces a file, and a commit leaves it out.
        staged = ("--cached", "--ita-invisible-in-index", self.head.id, "--")
        return started or self._git.start("diff-index", *RAW_DIFF, *staged)

    def entry(self, path: str) -> Entry | None:
        if path not in self._changes:
            return self.head.entry(path)
        entry = self._changes[path]
        return self.head.entry(path) if entry == _UNMERGED else entry


class Disk(_Overlay):
    """These are the files that git tracks, as `git add` would store them now."""

    def __init__(self, git: Git, objects: Objects, index: Index) -> None:
        self._git = git
        self._objects = objects
        self._beneath = self._index = index
        self._seen: dict[str, Entry | None] = {}
        self._hasher: Child | None = None

    def close(self) -> None:
        if self._hasher:
            self._hasher.finish()
            self._hasher = None

    def _start_diff(self) -> Child:
        return self._git.start("diff-files", *RAW_DIFF, "-0", "--")

    def touched_among(self, paths: Collection[str]) -> set[str]:
        """Return those of the paths that may differ from HEAD, here or in the index."""
        head = self._index.head
        staged = self._index.changes_since(head)
        doubtful = [
            f":(literal){path}"
            for path, entry in head.entries(paths).items()
            if path in staged or not (entry and self._plainly_matches(path, entry))
        ]
        if not doubtful:
            return set()
        diff = self._git.start("diff-index", *RAW_DIFF, head.id, "--", *doubtful)
        return staged | _changes_from(diff).keys()

    def entry(self, path: str) -> Entry | None:
        if path not in self._seen:
            self._seen[path] = self._look(path)
        return self._seen[path]

    def _look(self, path: str) -> Entry | None:
        staged = self._beneath.entry(path)
        if staged and self._plainly_matches(path, staged):
            return staged
        # Git knows what a look at the disk cannot tell: sparse checkouts, submodules, symlinked
        # folders. It also keeps us from reading a path that it does not track.
        if path not in self._changes:
            return staged
        changed = self._changes[path]
        if changed is None:
            return None
        location = os.path.join(self._git.folder, path)
        try:
            if changed.mode == SUBMODULE:
                commit = Git(location, inherit_repository=False).line("rev-parse", "HEAD")
                return Entry(SUBMODULE, commit) if commit else staged
            if os.path.islink(location):
                return Entry(
                    SYMLINK, self._hold_in_memory(os.fsencode(os.readlink(location)), changed)
                )
            return self._as_git_would_store(path, _read(location), changed)
        except (FileNotFoundError, IsADirectoryError):
            return None
        except OSError as error:
            raise GitError(f"cannot read {path}: {error.strerror}", "check its mode") from error

    def _plainly_matches(self, path: str, staged: Entry) -> bool:
        """Hashing a few small files here is quicker than having git look at every file."""
        if len(self._seen) >= _MAX_FILES_HASHED_HERE:
            return False
        location = os.path.join(self._git.folder, path)
        try:
            facts = os.lstat(location)
            return (
                stat.S_ISREG(facts.st_mode)
                and facts.st_size <= _LARGEST_FILE_HASHED_HERE
                and blob_id(_read(location), staged.blob) == staged.blob
            )
        except OSError:
            return False

    def _as_git_would_store(self, path: str, content: bytes, like: Entry) -> Entry:
        mode = FILE if like == _UNMERGED else like.mode
        self._hasher = self._hasher or self._git.converse("hash-object", "--stdin-paths")
        self._hasher.send(_c_quoted(path))
        blob = self._hasher.receive().decode()
        stored = Entry(mode, blob)
        for candidate in (content, content.replace(b"\r\n", b"\n")):
            if self._hold_in_memory(candidate, stored) == blob:
                return stored
        if self._objects.read(blob) is None:
            # Only git can run a clean filter, and it gives the result only by storing it.
            self._git.attempt("hash-object", "-w", "--", path)
        return stored

    def _hold_in_memory(self, content: bytes, like: Entry) -> str:
        blob = blob_id(content, like.blob)
        self._objects.hold_in_memory(blob, content)
        return blob


_UNMERGED = Entry("unmerged", "")


def _changes_from(diff: Child) -> dict[str, Entry | None]:
    fields = diff.finish().checked().split(b"\0")
    changes: dict[str, Entry | None] = {}
    for summary, path in zip(fields[0::2], fields[1::2], strict=False):
        _, mode, _, blob, status = summary.decode().split()
        by_status = {"D": None, "U": _UNMERGED}
        changes[os.fsdecode(path)] = by_status.get(status, Entry(mode, blob))
    return changes


def _read(location: str) -> bytes:
    with open(location, "rb", buffering=0) as file:
        return file.read()


def blob_id(content: bytes, like: str) -> str:
    """Return the id that git would give the content, by the algorithm of the id `like`."""
    from hashlib import sha1, sha256  # It loads OpenSSL, which a passing hook does not need.

    algorithm = sha256 if len(like) == 64 else sha1
    return algorithm(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


def _c_quoted(path: str) -> bytes:
    return b'"%b"' % b"".join(b"\\%03o" % byte for byte in os.fsencode(path))
