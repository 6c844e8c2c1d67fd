"""This module finds and describes the memories whose code a change has altered."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from robo_memory import results
from robo_memory.drift.anchor_check import (
    MISSING,
    AnchorCheck,
    check_anchor,
    prepared_by_file,
    reason_for,
    unverified_change,
)
from robo_memory.drift.index import DriftIndex
from robo_memory.errors import ValidationError
from robo_memory.git.snapshots import Snapshot, Tree
from robo_memory.model.types import Anchor, Memory
from robo_memory.workspace import views
from robo_memory.workspace.workspace import Workspace


class AlteredAnchor(NamedTuple):
    """Nobody has verified this anchor's code as it is in `snapshot`."""

    anchor: Anchor
    seen: AnchorCheck
    snapshot: Snapshot
    suffix: str = ""  # of the reason; it is empty for a change that HEAD has

    @property
    def reason(self) -> str:
        state = self.seen.state
        return reason_for(self.anchor, state) + ("" if state == MISSING else self.suffix)


Altered = dict[int, list[AlteredAnchor]]  # by memory


def altered_anywhere(workspace: Workspace) -> Altered:
    """Look at HEAD, the index and the disk. For each anchor, the latest of the three counts."""
    repository = workspace.repository
    pending = (uncommitted(workspace, each) for each in (repository.index, repository.disk))
    by_anchor: dict[int, dict[Anchor, AlteredAnchor]] = {}
    for found in (_committed(workspace), *pending):
        for key, own in found.items():
            by_anchor.setdefault(key, {}).update((each.anchor, each) for each in own)
    return {key: list(own.values()) for key, own in by_anchor.items()}


def uncommitted(workspace: Workspace, after: Snapshot) -> Altered:
    repository = workspace.repository
    return between(workspace, [repository.head, *repository.merging()], after, "@working_tree")


def between(
    workspace: Workspace, parents: Sequence[Tree], after: Snapshot, suffix: str = ""
) -> Altered:
    """Return the anchors of live memories whose code in `after` is new and unverified."""
    store, reader, first = workspace.store("repo"), workspace.reader, parents[0]
    is_head = first is workspace.repository.head
    index = workspace.drift_index() if is_head else DriftIndex(reader, store, first)
    by_memory = store.memories.anchors(index.concerned_by(first, after), live=True)
    found: Altered = {}
    for key, anchors in prepared_by_file(reader, by_memory, after):
        for anchor in anchors:
            if seen := unverified_change(reader, anchor, parents, after):
                found.setdefault(key, []).append(AlteredAnchor(anchor, seen, after, suffix))
    return found


def _committed(workspace: Workspace) -> Altered:
    store, reader, head = workspace.store("repo"), workspace.reader, workspace.repository.head
    resolver = workspace.status_resolver(store)
    statuses = resolver.statuses(store.memories.get(resolver.drifted()).values())
    drifted = {key: list(status.drifted) for key, status in statuses.items()}
    return {
        key: [AlteredAnchor(each, check_anchor(reader, each, head), head) for each in anchors]
        for key, anchors in prepared_by_file(reader, drifted, head)
    }


def explained_changes(
    workspace: Workspace, memories: Sequence[Memory], altered: Altered
) -> dict[int, list[results.AnchorChange]]:
    """Explain each altered anchor of these memories, by file, so that each is parsed once."""
    affected = [memory for memory in memories if altered.get(memory.id)]
    affected.sort(key=lambda memory: altered[memory.id][0].anchor.target.path)
    return {
        memory.id: [_explained(workspace, memory, each) for each in altered[memory.id]]
        for memory in affected
    }


def _explained(workspace: Workspace, memory: Memory, each: AlteredAnchor) -> results.AnchorChange:
    from robo_memory.drift.differences import difference

    found = difference(workspace.reader, each.anchor, each.seen, each.snapshot, memory.statement)
    return _change(each, found)


def _change(each: AlteredAnchor, difference: results.CodeDifference) -> results.AnchorChange:
    return {**views.anchor_state(each.anchor, each.seen), **difference}


def describe(
    workspace: Workspace, altered: Altered, *, explain: bool, max_explained: int | None = None
) -> list[results.AffectedMemory]:
    memories = workspace.store("repo").memories.get(altered)
    wanted = sorted(altered)[:max_explained] if explain else []
    explained = explained_changes(workspace, [memories[key] for key in wanted], altered)
    return [
        {
            "id": key,
            "uid": memories[key].uid,
            "statement": memories[key].statement,
            "reason": "; ".join(each.reason for each in altered[key]),
            "changes": explained.get(key) or [_change(each, {}) for each in altered[key]],
            **protection(workspace, memories[key]),
        }
        for key in sorted(altered)
    ]


def protection(workspace: Workspace, memory: Memory) -> results.Protection:
    # A mistake in the policy must not switch the hook off.
    with suppress(ValidationError):
        if memory.tags and not set(memory.tags).isdisjoint(workspace.policy.protected_tags):
            return {"needs_grant": True}
    return {}
