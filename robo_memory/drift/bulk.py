"""Fingerprints many targets at once: file by file, so that each is parsed once, on all cores."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from robo_memory.drift.reader import Reader
from robo_memory.git.objects import Objects
from robo_memory.git.snapshots import Snapshot
from robo_memory.model.progress import counting
from robo_memory.model.types import Target
from robo_memory.syntax.kinds import language_of
from robo_memory.syntax.source import Fragments

# Fewer are parsed sooner than another Python starts.
_MIN_FOR_WORKERS = 64


class _File(NamedTuple):
    path: str
    blob: str
    targets: list[Target]
    names: list[str | None]  # for a worker to find


def file_by_file(reader: Reader, targets: Iterable[Target], snapshot: Snapshot) -> Iterator[Target]:
    """The targets whose files are in the snapshot, each while `reader` has its file at hand."""
    by_path = attrgetter("path")
    in_order = sorted({target for target in targets if not target.spans_files}, key=by_path)
    files = [
        _file(path, entry.blob, list(own))
        for path, own in groupby(in_order, by_path)
        if (entry := snapshot.entry(path))
    ]
    with _parsing(reader.repository.objects, files) as parsed:
        reader.repository.objects.expect(file.blob for file in files)
        for file in counting("Fingerprinting", files):
            found = next(parsed, {}) if file.names else {}
            if found and (source := reader.source(file.path, file.blob)):
                source.adopt(found)
            yield from file.targets


def _file(path: str, blob: str, targets: list[Target]) -> _File:
    names = [target.selector or None for target in targets if target.kind != "lines"]
    return _File(path, blob, targets, [] if language_of(path) == "text" else names)


def _parsing(objects: Objects, files: list[_File]) -> AbstractContextManager[Iterator[Fragments]]:
    wanted = [file for file in files if file.names]
    if len(wanted) < _MIN_FOR_WORKERS:
        return nullcontext(iter(()))
    from robo_memory.syntax.workers import parsing

    objects.expect(file.blob for file in wanted)
    return parsing((file.path, objects.read(file.blob) or b"", file.names) for file in wanted)
