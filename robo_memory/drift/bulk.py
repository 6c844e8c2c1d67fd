"""Fingerprints many targets at once: file by file, so that each is parsed once, on all cores."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter

from robo_memory.drift.reader import Reader
from robo_memory.git.snapshots import Snapshot
from robo_memory.model.progress import counting
from robo_memory.model.types import Target

# Fewer are parsed sooner than another Python starts.
_LEAST_FOR_WORKERS = 64


def file_by_file(reader: Reader, targets: Iterable[Target], snapshot: Snapshot) -> Iterator[Target]:
    """The targets whose files are in the snapshot, each while `reader` has its file at hand."""
    in_order = sorted({target for target in targets if not target.spans_files}, key=_path)
    files = [
        (path, entry.blob, list(own))
        for path, own in groupby(in_order, _path)
        if (entry := snapshot.entry(path))
    ]
    objects, blobs = reader.repository.objects, [blob for _, blob, _ in files]
    objects.expect(blobs)
    if len(files) < _LEAST_FOR_WORKERS:
        yield from (target for _, _, own in files for target in own)
        return
    from robo_memory.syntax.workers import parsing

    jobs = ((path, objects.read(blob) or b"", _names(own)) for path, blob, own in files)
    with parsing(jobs) as parsed:
        objects.expect(blobs)
        for (path, blob, own), found in zip(
            counting("Fingerprinting", files), parsed, strict=False
        ):
            if source := reader.source(path, blob):
                source.adopt(found)
            yield from own


def fingerprint_all(reader: Reader, targets: Iterable[Target], snapshot: Snapshot) -> None:
    """Afterwards the reader answers for them, in any order, without parsing."""
    unknown = (target for target in targets if reader.must_parse(target, snapshot))
    for target in file_by_file(reader, unknown, snapshot):
        reader.code(target, snapshot)


def _names(targets: list[Target]) -> list[str | None]:
    parts: list[str | None] = [target.selector for target in targets if target.kind == "symbol"]
    return [*parts, None] if any(target.kind == "file" for target in targets) else parts


_path = attrgetter("path")
