"""Looks for code that is no longer where it was anchored."""

from collections.abc import Collection

from robo_memory.drift.reader import Reader
from robo_memory.drift.sighting import CHANGED, HOLDS, MISSING, Sighting, sight_at
from robo_memory.drift.targets import is_storable
from robo_memory.git.objects import FILE, Entry
from robo_memory.git.snapshots import Snapshot
from robo_memory.model.types import Anchor
from robo_memory.syntax.kinds import language_of

# Git's own default for calling a deletion and an addition a rename.
_LEAST_LIKENESS = 0.5


def follow(reader: Reader, anchor: Anchor, snapshot: Snapshot) -> Sighting | None:
    """The code in its new place, if there is exactly one that it can be."""
    # A branch on which the move was never made has the code where it used to be.
    for former in dict.fromkeys(version.target for version in reversed(anchor.versions)):
        if former != anchor.target:
            seen = sight_at(reader, anchor, former, snapshot)
            if seen.state != MISSING:
                return seen
    found = candidates(reader, anchor, snapshot)
    unchanged = [seen for seen in found if seen.state == HOLDS]
    best = unchanged or found
    return best[0] if len(best) == 1 else None


def candidates(
    reader: Reader, anchor: Anchor, snapshot: Snapshot, among: Collection[str] | None = None
) -> list[Sighting]:
    """The places that have gained the code, or something much like it, since it was verified."""
    latest = anchor.versions[-1]
    verified = reader.code_in(latest.target, Entry(FILE, latest.blob))
    if verified and verified.blank:
        return []  # One empty file is like any other.
    origin = reader.repository.tree(latest.commit)
    if among is None:
        among = snapshot.changes_since(origin) if origin else snapshot.files()
    blobs = {version.blob for version in anchor.versions}
    language, name = language_of(anchor.target.path), _name_of(anchor.target.path)
    found = []
    for path in sorted(among):
        entry = snapshot.entry(path)
        before = origin.entry(path) if origin else None
        if entry is None or entry == before or not is_storable(path):
            continue
        # Without the commit that it was verified at, only the name can tell a new file.
        is_new = before is None if origin else _name_of(path) == name
        if entry.blob in blobs or (is_new and language_of(path) == language):
            seen = sight_at(reader, anchor, anchor.target._replace(path=path), snapshot)
            if seen.state == HOLDS or (seen.state == CHANGED and _resembles(reader, anchor, seen)):
                found.append(seen)
    return found


def _resembles(reader: Reader, anchor: Anchor, seen: Sighting) -> bool:
    assert seen.code
    old = {line.strip() for line in reader.verified_lines(anchor.versions[-1])}
    new = {line.strip() for line in reader.lines(seen.code)}
    longer = max(sum(map(len, old)), sum(map(len, new)), 1)
    return sum(map(len, old & new)) / longer >= _LEAST_LIKENESS


def _name_of(path: str) -> str:
    return path.rpartition("/")[2]
