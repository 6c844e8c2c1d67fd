"""The one question: does a change alter anchored code into a version that nobody has verified?"""

from collections.abc import Sequence
from typing import NamedTuple

from robo_memory.drift.anchor_check import HOLDS, AnchorCheck, check_anchor, prepared_by_file
from robo_memory.drift.index import DriftIndex
from robo_memory.drift.reader import Reader
from robo_memory.git.snapshots import Snapshot, Tree
from robo_memory.model.types import Anchor


class Alteration(NamedTuple):
    anchor: Anchor
    sighting: AnchorCheck


def altered(
    drift_index: DriftIndex, after: Snapshot, other_parents: Sequence[Tree] = ()
) -> dict[int, list[Alteration]]:
    """The live memories that the change from the surveyed tree to `after` alters."""
    suspects = drift_index.concerned_by(drift_index.tree, after)
    parents = [drift_index.tree, *other_parents]
    found: dict[int, list[Alteration]] = {}
    by_memory = drift_index.store.memories.anchors(suspects, live=True)
    for memory_id, anchors in prepared_by_file(drift_index.reader, by_memory, after):
        for anchor in anchors:
            if seen := unverified_change(drift_index.reader, anchor, parents, after):
                found.setdefault(memory_id, []).append(Alteration(anchor, seen))
    return found


def unverified_change(
    reader: Reader, anchor: Anchor, parents: Sequence[Tree], after: Snapshot
) -> AnchorCheck | None:
    """The code in `after`, if it is unverified and no parent had it already."""
    seen = check_anchor(reader, anchor, after)
    if seen.state == HOLDS:
        return None
    for parent in parents:
        before = check_anchor(reader, anchor, parent)
        if (before.state, before.fingerprint) == (seen.state, seen.fingerprint):
            return None
    return seen
