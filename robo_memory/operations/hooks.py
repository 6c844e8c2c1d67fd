"""Which memories a change puts in doubt."""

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
)
from robo_memory.drift.gate import altered
from robo_memory.drift.index import DriftIndex
from robo_memory.errors import ValidationError
from robo_memory.git.snapshots import Snapshot, Tree
from robo_memory.model.types import Anchor, Json, Memory
from robo_memory.workspace import views
from robo_memory.workspace.workspace import Workspace

_HOOK_TIMEOUT_SECONDS = 0.3
_MAX_EXPLAINED_BY_HOOK = 20


class Doubt(NamedTuple):
    """One anchor whose code in `snapshot` nobody has verified."""

    anchor: Anchor
    seen: AnchorCheck
    snapshot: Snapshot
    suffix: str  # of the reason

    @property
    def reason(self) -> str:
        state = self.seen.state
        return reason_for(self.anchor, state) + ("" if state == MISSING else self.suffix)


Doubts = dict[int, list[Doubt]]


def check_commit(workspace: Workspace, *, made: bool) -> Json:
    """For the hooks: the commit that is about to be made, or the one that has just been."""
    workspace.timeout = _HOOK_TIMEOUT_SECONDS
    repository = workspace.repository
    if made:
        workspace.drift_index()
        found = between(workspace, repository.head_parents(), repository.head, "")
        return report(workspace, items(workspace, found, True, _MAX_EXPLAINED_BY_HOOK))
    repository.index.read_ahead()
    found = uncommitted(workspace, repository.index)
    result = report(workspace, items(workspace, found, True, _MAX_EXPLAINED_BY_HOOK))
    # `commit -p` commits a version that is neither on disk nor in the real index.
    if found and repository.has_temporary_index() and not _is_on_disk(workspace, found):
        result["tree"] = repository.write_index_tree()
    return result


def all_doubts(workspace: Workspace) -> Doubts:
    """At HEAD, staged and on disk. Of each anchor, the latest of the three counts."""
    repository = workspace.repository
    pending = (uncommitted(workspace, each) for each in (repository.index, repository.disk))
    by_anchor: dict[int, dict[Anchor, Doubt]] = {}
    for found in (_committed(workspace), *pending):
        for key, doubts in found.items():
            by_anchor.setdefault(key, {}).update((doubt.anchor, doubt) for doubt in doubts)
    return {key: list(doubts.values()) for key, doubts in by_anchor.items()}


def explained_changes(
    workspace: Workspace, memories: Sequence[Memory], doubts: Doubts
) -> dict[int, list[Json]]:
    """One for each doubt about these memories. It goes by file, so that each is parsed once."""
    doubted = [memory for memory in memories if doubts.get(memory.id)]
    doubted.sort(key=lambda memory: doubts[memory.id][0].anchor.target.path)
    return {
        memory.id: [_explained_change(workspace, memory, doubt) for doubt in doubts[memory.id]]
        for memory in doubted
    }


def _explained_change(workspace: Workspace, memory: Memory, doubt: Doubt) -> Json:
    from robo_memory.drift.differences import difference

    anchor, seen, snapshot, _ = doubt
    found = difference(workspace.reader, anchor, seen, snapshot, memory.statement)
    return dict(views.anchor_state(anchor, seen)) | found._asdict()


def _is_on_disk(workspace: Workspace, found: Doubts) -> bool:
    return all(
        check_anchor(workspace.reader, doubt.anchor, workspace.repository.disk).fingerprint
        == doubt.seen.fingerprint
        for doubts in found.values()
        for doubt in doubts
    )


def uncommitted(workspace: Workspace, after: Snapshot) -> Doubts:
    repository = workspace.repository
    return between(workspace, [repository.head, *repository.merging()], after, "@working_tree")


def between(workspace: Workspace, parents: Sequence[Tree], after: Snapshot, suffix: str) -> Doubts:
    first, *others = parents
    if first is workspace.repository.head:
        drift_index = workspace.drift_index()
    else:
        drift_index = DriftIndex(workspace.reader, workspace.store("repo"), first)
    found = altered(drift_index, after, others)
    return {key: [Doubt(*each, after, suffix) for each in found[key]] for key in found}


def _committed(workspace: Workspace) -> Doubts:
    store, head = workspace.store("repo"), workspace.repository.head
    resolver = workspace.status_resolver(store)
    verdicts = resolver.statuses(store.memories.get(resolver.drifted()).values())
    drifted = {key: list(verdict.drifted) for key, verdict in verdicts.items()}
    return {
        key: [Doubt(each, check_anchor(workspace.reader, each, head), head, "") for each in anchors]
        for key, anchors in prepared_by_file(workspace.reader, drifted, head)
    }


def items(
    workspace: Workspace, found: Doubts, explain: bool, most_explained: int | None = None
) -> list[Json]:
    memories = workspace.store("repo").memories.get(found)
    wanted = sorted(found)[:most_explained] if explain else []
    explained = explained_changes(workspace, [memories[key] for key in wanted], found)
    return [
        {
            "id": key,
            "uid": memories[key].uid,
            "statement": memories[key].statement,
            "reason": "; ".join(doubt.reason for doubt in found[key]),
            "changes": explained.get(key)
            or [dict(views.anchor_state(doubt.anchor, doubt.seen)) for doubt in found[key]],
        }
        | protection(workspace, memories[key])
        for key in sorted(found)
    ]


def protection(workspace: Workspace, memory: Memory) -> Json:
    # A mistake in the policy must not switch the gate off.
    with suppress(ValidationError):
        if memory.tags and not set(memory.tags).isdisjoint(workspace.policy.protected_tags):
            return {"needs_grant": True}
    return {}


def report(workspace: Workspace, data: list[Json]) -> Json:
    return {"data": data, "matched": len(data), "meta": workspace.meta()}


def install(workspace: Workspace, *, post_commit: bool) -> results.HookStatus:
    from robo_memory.installers.git_hooks import installation

    return installation.install(workspace.repository, post_commit=post_commit)


def uninstall(workspace: Workspace, *, post_commit: bool) -> results.HookRemoval:
    from robo_memory.installers.git_hooks import installation

    return installation.uninstall(workspace.repository, post_commit=post_commit)


def status(workspace: Workspace, *, post_commit: bool) -> results.HookStatus:
    from robo_memory.installers.git_hooks import installation

    return installation.status(workspace.repository, post_commit=post_commit)
