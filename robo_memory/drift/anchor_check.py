"""Where an anchor's code is in one snapshot, and whether it holds there."""

from typing import NamedTuple

from robo_memory.drift.reader import Code, Reader
from robo_memory.git.objects import FILE, Entry
from robo_memory.git.snapshots import Snapshot
from robo_memory.model.types import Anchor, Target, Version

HOLDS, CHANGED, MISSING = "holds", "changed", "missing"


class AnchorCheck(NamedTuple):
    state: str
    target: Target  # where the code is now
    code: Code | None = None  # given when it has changed

    @property
    def fingerprint(self) -> str | None:
        return self.code.fingerprint if self.code else None

    def has_moved(self, anchor: Anchor) -> bool:
        """To another file or name. Lines that shift within their file have not moved."""
        if anchor.target.kind == "lines":
            return self.target.path != anchor.target.path
        return self.target != anchor.target


def check_anchor(reader: Reader, anchor: Anchor, snapshot: Snapshot) -> AnchorCheck:
    """A pure function of the anchor's verified versions and the snapshot."""
    at_home = check_at(reader, anchor, anchor.target, snapshot)
    if at_home.state != MISSING:
        return at_home
    from robo_memory.drift.moves import follow

    return follow(reader, anchor, snapshot) or at_home


def check_at(reader: Reader, anchor: Anchor, target: Target, snapshot: Snapshot) -> AnchorCheck:
    blob = reader.blob(target, snapshot)
    if blob is None:
        return AnchorCheck(MISSING, target)
    if target.kind == "lines":
        from robo_memory.drift.ranges import check_lines

        return check_lines(reader, anchor, target, snapshot)
    if _is_verified_blob(anchor, target, blob):
        return AnchorCheck(HOLDS, target)
    code = reader.code(target, snapshot)
    if code is None:
        return AnchorCheck(MISSING, target)
    if _is_verified(reader, anchor, code):
        return AnchorCheck(HOLDS, target)
    return AnchorCheck(CHANGED, target, code)


def prepared_by_file(
    reader: Reader, by_memory: dict[int, list[Anchor]], *snapshots: Snapshot
) -> list[tuple[int, list[Anchor]]]:
    """Fingerprints what it can in bulk, and orders the memories by file for the rest."""
    for snapshot in snapshots:
        changed = [
            anchor.target
            for anchors in by_memory.values()
            for anchor in anchors
            if anchor.target.kind in ("file", "symbol")
            and not _is_verified_blob(anchor, anchor.target, reader.blob(anchor.target, snapshot))
        ]
        reader.prepare(changed, snapshot)
    return sorted(by_memory.items(), key=lambda each: each[1][0].target.path)


def _is_verified_blob(anchor: Anchor, target: Target, blob: str | None) -> bool:
    return (blob, target.selector) in [
        (each.blob, each.target.selector) for each in anchor.versions
    ]


def _is_verified(reader: Reader, anchor: Anchor, code: Code) -> bool:
    if any(version.fingerprint == code.fingerprint for version in anchor.versions):
        return True
    # Another release may have fingerprinted it another way. Do it again our way.
    scheme = code.fingerprint.partition(":")[0]
    return any(
        (again := _as_verified(reader, version, code.target))
        and again.fingerprint == code.fingerprint
        for version in anchor.versions
        if not version.fingerprint.startswith(f"{scheme}:")
    )


def _as_verified(reader: Reader, version: Version, now: Target) -> Code | None:
    if not now.spans_files:
        return reader.code_in(version.target._replace(path=now.path), Entry(FILE, version.blob))
    origin = reader.repository.tree(version.commit)
    if origin and reader.blob(version.target, origin) == version.blob:
        return reader.code(version.target, origin)
    return None


def reason_for(anchor: Anchor, state: str) -> str:
    return f"path_{state}:{anchor.target.label}"
