"""Finds a range of lines again, wherever it has shifted to."""

from robo_memory.drift.anchor_check import CHANGED, HOLDS, MISSING, AnchorCheck
from robo_memory.drift.reader import Reader
from robo_memory.drift.targets import line_range, line_target
from robo_memory.git.objects import SUBMODULE, SYMLINK
from robo_memory.git.snapshots import Snapshot
from robo_memory.model.types import Anchor, Target


def check_lines(reader: Reader, anchor: Anchor, target: Target, snapshot: Snapshot) -> AnchorCheck:
    entry = snapshot.entry(target.path)
    if entry is None or entry.mode in (SYMLINK, SUBMODULE):
        return AnchorCheck(MISSING, target)
    for version in reversed(anchor.versions):
        if version.blob == entry.blob:
            return AnchorCheck(HOLDS, version.target._replace(path=target.path))
    if (source := reader.source(target.path, entry.blob)) is None:
        return AnchorCheck(MISSING, target)
    for version in reversed(anchor.versions):
        if code := reader.lines_again(version, target.path, entry):
            return AnchorCheck(HOLDS, code.target)
    from robo_memory.drift.textdiff import follow_range

    latest = anchor.versions[-1]
    verified = reader.verified_source(latest)
    now = verified and follow_range(verified.lines, source.lines, *line_range(latest.target))
    code = reader.code_in(line_target(target.path, *now), entry) if now else None
    return (
        AnchorCheck(CHANGED, code.target, code)
        if code and not code.blank
        else AnchorCheck(MISSING, target)
    )
