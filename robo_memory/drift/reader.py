"""Finds a target's code in a snapshot and fingerprints it, parsing each blob at most once."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, NamedTuple

from robo_memory.drift.targets import files_of
from robo_memory.git.objects import SUBMODULE, SYMLINK, Entry
from robo_memory.git.repository import Repository
from robo_memory.git.snapshots import Snapshot
from robo_memory.model.digests import sha256
from robo_memory.model.types import Target, Version
from robo_memory.store.database import Row
from robo_memory.store.store import Store
from robo_memory.syntax.kinds import REVISION, language_of

if TYPE_CHECKING:
    from robo_memory.syntax.source import Source

# A newer Python may parse what an older one could only compare as text.
METHOD = f"{REVISION}/{sys.version_info.major}.{sys.version_info.minor}"
_MOST_SOURCES_HELD = 64


class Code(NamedTuple):
    """A target's code in one snapshot."""

    target: Target
    blob: str
    fingerprint: str
    first_line: int = 1
    last_line: int = 0  # 0: it has no text to show
    blank: bool = False


class Reader:
    def __init__(self, repository: Repository, store: Store) -> None:
        self.repository = repository
        self._store = store
        self._sources: dict[tuple[str, str], Source | None] = {}
        self._known: dict[tuple[str, str, str], Row] = {}
        self._unsaved: list[Row] = []
        self._listings: dict[tuple[Target, Snapshot], tuple[str, dict[str, Entry]]] = {}

    def save(self) -> None:
        if self._unsaved:
            rows, self._unsaved = self._unsaved, []
            self._store.save_if_free(lambda: self._store.local.keep_fingerprints(rows))

    def blob(self, target: Target, snapshot: Snapshot) -> str | None:
        """An id for the bytes that hold the target, known without reading them."""
        if target.spans_files:
            listing, files = self._listing(target, snapshot)
            return listing if files else None
        entry = snapshot.entry(target.path)
        return entry.blob if entry else None

    def code(self, target: Target, snapshot: Snapshot) -> Code | None:
        if not target.spans_files:
            entry = snapshot.entry(target.path)
            return self.code_in(target, entry) if entry else None
        listing, files = self._listing(target, snapshot)
        parts = {path: self.code_in(Target("file", path), files[path]) for path in files}
        digest = _digest({path: code.fingerprint for path, code in parts.items() if code})
        return Code(target, listing, f"files1:{digest[:32]}") if files else None

    def code_in(self, target: Target, entry: Entry) -> Code | None:
        if entry.mode in (SYMLINK, SUBMODULE):
            return _opaque(target, entry.blob) if target.kind == "file" else None
        key = entry.blob, f"{language_of(target.path)}/{METHOD}", target.selector
        if key not in self._known:
            if (row := self._store.local.fingerprint(*key)) is None:
                if (source := self.source(target.path, entry.blob)) is None:
                    return _opaque(target, entry.blob)
                row = tuple(source.whole())
                self._unsaved.append(key + row)
            self._known[key] = row
        row = self._known[key]
        return Code(target, entry.blob, *row) if row[0] else None

    def source(self, path: str, blob: str) -> Source | None:
        """None if git does not have the blob."""
        from robo_memory.syntax.source import read_source

        key = blob, language_of(path)
        if key not in self._sources:
            if len(self._sources) == _MOST_SOURCES_HELD:
                del self._sources[next(iter(self._sources))]
            content = self.repository.objects.read(blob)
            self._sources[key] = None if content is None else read_source(path, content)
        return self._sources[key]

    def lines(self, code: Code) -> list[str]:
        source = self.source(code.target.path, code.blob) if code.last_line else None
        return source.lines[code.first_line - 1 : code.last_line] if source else []

    def verified_lines(self, version: Version) -> list[str]:
        """The code as it was verified: from git, or else from the store's own copy."""
        if source := self.source(version.target.path, version.blob):
            return source.lines
        return (self._store.local.excerpt(version.fingerprint) or "").splitlines()

    def _listing(self, target: Target, snapshot: Snapshot) -> tuple[str, dict[str, Entry]]:
        if (target, snapshot) not in self._listings:
            files = files_of(target, snapshot)
            listing = _digest({path: entry.blob for path, entry in files.items()})[:40]
            self._listings[target, snapshot] = listing, files
        return self._listings[target, snapshot]


def _opaque(target: Target, blob: str) -> Code:
    return Code(target, blob, f"object1:{blob}")


def _digest(by_path: dict[str, str]) -> str:
    listing = "".join(f"{path}\0{by_path[path]}\0" for path in sorted(by_path))
    return sha256(listing.encode(errors="surrogateescape")).hexdigest()
