"""A server keeps a repository and its databases open from one operation to the next.

Each is used again only if the files that it was opened from are as they were left, so `git clean`,
a repair or a new clone in the same place is seen as a fresh process would see it.
"""

import os
import stat
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from robo_memory.errors import GitError
from robo_memory.git.repository import Repository, start_of
from robo_memory.store.database import Database
from robo_memory.store.place import SIDE_FILES, Place
from robo_memory.store.store import Store
from robo_memory.workspace.workspace import Opener

_LONGEST_CHECKSUM = 32
_Stamp = tuple[object, ...]


class _CachedRepository(NamedTuple):
    repository: Repository
    layout: _Stamp
    index_file: _Stamp | None


class ConnectionCache(Opener):
    def __init__(self) -> None:
        self._cached: _CachedRepository | None = None
        self._opened: dict[str, object] = {}
        self._databases: dict[str, tuple[Database, _Stamp]] = {}

    def release(self) -> None:
        if self._cached:
            self._cached.repository.close()
            self._cached = None
        while self._databases:
            _close(*self._databases.popitem()[1])

    def open_repository(self, folder: str | None) -> Repository:
        if self._cached and self._cached.repository.start == start_of(folder):
            repository, layout, index = self._cached
            index_now = _index_of(repository)
            with suppress(GitError):
                if layout == _layout_of(repository) and repository.refresh(
                    is_same_index=index == index_now
                ):
                    self._cached = _CachedRepository(repository, layout, index_now)
                    return repository
        self.release()
        repository = Repository(folder)
        self._cached = _CachedRepository(repository, _layout_of(repository), _index_of(repository))
        return repository

    def close_repository(self, repository: Repository, *, is_sound: bool) -> None:
        repository.pause()
        if not is_sound:
            self.release()

    def open_store(self, place: Place, warn: Callable[[str], None], timeout: float) -> Store:
        database, files = self._databases.pop(place.path, (None, ()))
        if database and files != _files_of(place.path):
            _close(database, files)
            database = None
        self._opened[place.path] = _inode(place.path)
        return Store(place, warn, timeout, database=database)

    def close_store(self, store: Store, *, is_sound: bool) -> None:
        if is_sound and store.writable and self._opened.get(store.path) == _inode(store.path):
            self._databases[store.path] = store.detach(), _files_of(store.path)
        else:
            store.close()


def _close(database: Database, files: _Stamp) -> None:
    if files[1:] == _files_of(database.path)[1:]:
        database.close()
    else:
        database.abandon()


def _layout_of(repository: Repository) -> _Stamp:
    """Stamp all that tells git which repository a folder belongs to, and how to read it."""
    folders = [repository.start]
    while len(folders[-1]) > len(repository.top):
        folders.append(os.path.dirname(folders[-1]))
    places = [os.path.join(folder, ".git") for folder in folders]
    return tuple(map(_stamp, [*places, os.path.join(repository.common_dir, "config")]))


def _index_of(repository: Repository) -> _Stamp | None:
    """Stamp the index with its closing checksum, since two versions may share a size and time."""
    path = repository.git.variable("GIT_INDEX_FILE") or os.path.join(repository.git_dir, "index")
    try:
        with open(os.path.join(repository.top, path), "rb", buffering=0) as file:
            file.seek(-_LONGEST_CHECKSUM, os.SEEK_END)
            return _stamp(file.fileno()), file.read()
    except OSError:
        return None


def _files_of(path: str) -> _Stamp:
    return _stamp(path), *(_inode(path + suffix) for suffix in SIDE_FILES)


def _inode(path: str) -> object:
    return (stamp := _stamp(path)) and stamp[0]


def _stamp(file: str | int) -> _Stamp | None:
    try:
        facts = os.stat(file)
    except OSError:
        return None
    changes = () if stat.S_ISDIR(facts.st_mode) else (facts.st_size, facts.st_ctime_ns)
    return facts.st_ino, *changes
