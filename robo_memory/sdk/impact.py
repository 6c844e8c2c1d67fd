"""Which memories a change puts in doubt."""

from collections.abc import Sequence

from robo_memory.drift.gate import Alteration, altered
from robo_memory.drift.sighting import MISSING, reason_for, sight
from robo_memory.drift.survey import Survey
from robo_memory.git.snapshots import Snapshot, Tree
from robo_memory.model.types import Json
from robo_memory.sdk.workspace import Workspace

_HOOK_PATIENCE_SECONDS = 0.3
_Found = dict[int, list[tuple[Alteration, str]]]


def affected(workspace: Workspace, diff_range: str | None, staged: bool, working: bool) -> Json:
    repository = workspace.repository
    if diff_range is not None:
        before, after = repository.range_ends(diff_range)
        found = _between(workspace, [before], after, f"@{diff_range}")
    elif staged:
        found = _staged(workspace)
    elif working:
        found = _uncommitted(workspace, repository.disk)
    else:
        found = (
            _committed(workspace) | _staged(workspace) | _uncommitted(workspace, repository.disk)
        )
    return _report(workspace, found)


def check_commit(workspace: Workspace, *, made: bool) -> Json:
    """For the hooks: the commit that is about to be made, or the one that has just been."""
    workspace.patience = _HOOK_PATIENCE_SECONDS
    repository = workspace.repository
    if made:
        workspace.survey()
        return _report(
            workspace, _between(workspace, repository.head_parents(), repository.head, "")
        )
    found = _staged(workspace)
    report = _report(workspace, found)
    # `commit -p` commits a version that is neither on disk nor in the real index.
    if found and repository.has_temporary_index() and not _is_on_disk(workspace, found):
        report["tree"] = repository.write_index_tree()
    return report


def _is_on_disk(workspace: Workspace, found: _Found) -> bool:
    return all(
        sight(workspace.reader, anchor, workspace.repository.disk).fingerprint == seen.fingerprint
        for alterations in found.values()
        for (anchor, seen), _ in alterations
    )


def _staged(workspace: Workspace) -> _Found:
    return _uncommitted(workspace, workspace.repository.index)


def _uncommitted(workspace: Workspace, after: Snapshot) -> _Found:
    repository = workspace.repository
    return _between(workspace, [repository.head, *repository.merging()], after, "@working_tree")


def _between(workspace: Workspace, parents: Sequence[Tree], after: Snapshot, where: str) -> _Found:
    first, *others = parents
    if first is workspace.repository.head:
        survey = workspace.survey()
    else:
        survey = Survey(workspace.reader, workspace.store("repo"), first)
    found = altered(survey, after, others)
    return {key: [(each, where) for each in found[key]] for key in found}


def _committed(workspace: Workspace) -> _Found:
    store, head = workspace.store("repo"), workspace.repository.head
    judge = workspace.judge(store)
    verdicts = judge.verdicts(store.memories.get(judge.drifted()).values())
    return {
        key: [
            (Alteration(each, sight(workspace.reader, each, head)), "") for each in verdict.drifted
        ]
        for key, verdict in verdicts.items()
    }


def _report(workspace: Workspace, found: _Found) -> Json:
    memories = workspace.store("repo").memories.get(found)
    data = [
        {
            "id": key,
            "uid": memories[key].uid,
            "statement": memories[key].statement,
            "reason": "; ".join(_reason(*each) for each in found[key]),
            "changes": [_change(alteration) for alteration, _ in found[key]],
        }
        for key in sorted(found)
    ]
    return {"data": data, "matched": len(data), "meta": workspace.meta()}


def _reason(alteration: Alteration, where: str) -> str:
    state = alteration.sighting.state
    return reason_for(alteration.anchor, state) + ("" if state == MISSING else where)


def _change(alteration: Alteration) -> Json:
    anchor, seen = alteration
    moved = {} if seen.target == anchor.target else {"moved_to": seen.target.label}
    return {"path": anchor.target.label, "state": seen.state} | moved
