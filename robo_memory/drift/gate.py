"""The one question: does a change alter anchored code into a version that nobody has verified?"""

from collections.abc import Sequence
from typing import NamedTuple

from robo_memory.drift.reader import Reader
from robo_memory.drift.sighting import HOLDS, Sighting, prepared_by_file, sight
from robo_memory.drift.survey import Survey
from robo_memory.git.snapshots import Snapshot, Tree
from robo_memory.model.types import Anchor


class Alteration(NamedTuple):
    anchor: Anchor
    sighting: Sighting


def altered(
    survey: Survey, after: Snapshot, other_parents: Sequence[Tree] = ()
) -> dict[int, list[Alteration]]:
    """The live memories that the change from the surveyed tree to `after` alters."""
    suspects = survey.concerned_by(survey.tree, after)
    parents = [survey.tree, *other_parents]
    found: dict[int, list[Alteration]] = {}
    by_memory = survey.store.memories.anchors(suspects, live=True)
    for memory_id, anchors in prepared_by_file(survey.reader, by_memory, after):
        for anchor in anchors:
            if seen := unverified_change(survey.reader, anchor, parents, after):
                found.setdefault(memory_id, []).append(Alteration(anchor, seen))
    return found


def unverified_change(
    reader: Reader, anchor: Anchor, parents: Sequence[Tree], after: Snapshot
) -> Sighting | None:
    """The code in `after`, if it is unverified and no parent had it already."""
    seen = sight(reader, anchor, after)
    if seen.state == HOLDS:
        return None
    for parent in parents:
        before = sight(reader, anchor, parent)
        if (before.state, before.fingerprint) == (seen.state, seen.fingerprint):
            return None
    return seen
