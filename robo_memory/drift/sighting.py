"""Where an anchor's code is in one snapshot, and whether it holds there."""

from typing import NamedTuple

from robo_memory.drift.reader import Code, Reader
from robo_memory.git.objects import FILE, Entry
from robo_memory.git.snapshots import Snapshot
from robo_memory.model.types import Anchor, Target

HOLDS, CHANGED, MISSING = "holds", "changed", "missing"


class Sighting(NamedTuple):
    state: str
    target: Target  # where the code is now
    code: Code | None = None  # given when it has changed

    @property
    def fingerprint(self) -> str | None:
        return self.code.fingerprint if self.code else None


def sight(reader: Reader, anchor: Anchor, snapshot: Snapshot) -> Sighting:
    """A pure function of the anchor's verified versions and the snapshot."""
    at_home = sight_at(reader, anchor, anchor.target, snapshot)
    if at_home.state != MISSING or anchor.target.spans_files:
        return at_home
    from robo_memory.drift.moves import follow

    return follow(reader, anchor, snapshot) or at_home


def sight_at(reader: Reader, anchor: Anchor, target: Target, snapshot: Snapshot) -> Sighting:
    blob = reader.blob(target, snapshot)
    if blob is None:
        return Sighting(MISSING, target)
    for version in anchor.versions:
        if version.blob == blob and version.target.selector == target.selector:
            return Sighting(HOLDS, target)
    code = reader.code(target, snapshot)
    if code is None:
        return Sighting(MISSING, target)
    if _is_verified(reader, anchor, code):
        return Sighting(HOLDS, target)
    return Sighting(CHANGED, target, code)


def _is_verified(reader: Reader, anchor: Anchor, code: Code) -> bool:
    scheme = code.fingerprint.partition(":")[0]
    for version in anchor.versions:
        if version.fingerprint == code.fingerprint:
            return True
        if not (version.fingerprint.startswith(f"{scheme}:") or code.target.spans_files):
            # It was fingerprinted another way, perhaps by another release. Do it again our way.
            target = version.target._replace(path=code.target.path)
            again = reader.code_in(target, Entry(FILE, version.blob))
            if again and again.fingerprint == code.fingerprint:
                return True
    return False


def reason_for(anchor: Anchor, state: str) -> str:
    return f"path_{state}:{anchor.target.label}"
