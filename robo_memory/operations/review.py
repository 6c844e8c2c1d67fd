"""What is blocked or flagged, with all that it takes to decide, most urgent first."""

from collections.abc import Sequence
from typing import NamedTuple

from robo_memory.drift.blame import last_changes
from robo_memory.drift.statuses import EffectiveStatus
from robo_memory.git.history import Commit
from robo_memory.model import fields
from robo_memory.model.fold import rival_edits
from robo_memory.model.types import Anchor, Json, Memory
from robo_memory.operations.hooks import Doubt, all_doubts, explained_changes, protection
from robo_memory.store.store import Store
from robo_memory.workspace import views
from robo_memory.workspace.lookup import find
from robo_memory.workspace.sharing import warn_if_behind
from robo_memory.workspace.workspace import Workspace


class _Case(NamedTuple):
    store: Store
    memory: Memory
    verdict: EffectiveStatus
    changes: list[tuple[Doubt, Json]]
    uncommitted: bool

    @property
    def contradictions(self) -> list[str]:
        return [text for _, change in self.changes for text in change["contradictions"]]

    @property
    def urgency(self) -> tuple[object, ...]:
        """Memories that are in doubt only through others come after those others."""
        memory = self.memory
        return (
            not self.contradictions,
            not self.uncommitted,
            not self.changes,
            -memory.importance,
            memory.id,
        )


def review(workspace: Workspace, references: Sequence[int | str], limit: int | None) -> Json:
    most = None if limit is None else fields.whole_number("limit", limit, 0)
    wanted = {find(workspace, reference)[1].uid for reference in references}
    cases = [case for store in workspace.stores() for case in _cases(workspace, store, wanted)]
    shown = sorted(cases, key=lambda case: case.urgency)[:most]
    committed = [
        (doubt.anchor, doubt.seen.target)
        for case in shown
        for doubt, _ in case.changes
        if doubt.snapshot is workspace.repository.head
    ]
    commits = last_changes(workspace.reader, committed) if committed else {}
    if workspace.has_store("repo"):
        warn_if_behind(workspace)
    data = [_item(case, commits) | protection(workspace, case.memory) for case in shown]
    return {"data": data, "matched": len(cases), "meta": workspace.meta()}


def _cases(workspace: Workspace, store: Store, wanted: set[str]) -> list[_Case]:
    resolver = workspace.status_resolver(store)
    doubts = all_doubts(workspace) if store.scope == "repo" else {}
    found = store.memories.get({*doubts, *resolver.needing_review(), *store.memories.in_conflict()})
    memories = [memory for memory in found.values() if not wanted or memory.uid in wanted]
    verdicts, explained = (
        resolver.verdicts(memories),
        explained_changes(workspace, memories, doubts),
    )
    return [
        _Case(
            store,
            memory,
            verdicts[memory.id],
            list(zip(own, explained.get(memory.id, []), strict=True)),
            any(doubt.snapshot is not workspace.repository.head for doubt in own),
        )
        for memory in memories
        for own in [doubts.get(memory.id, [])]
    ]


def _item(case: _Case, commits: dict[Anchor, Commit]) -> Json:
    memory = case.memory
    evidence = case.store.memories.evidence([memory.id]).get(memory.id, [])
    reasons = [doubt.reason for doubt, _ in case.changes if doubt.suffix]
    if case.verdict.status == "needs_review" and case.verdict.reason:
        reasons.insert(0, case.verdict.reason)
    reasons += [f"conflict:{name}" for name in memory.conflicts]
    return dict(views.headline(memory, case.verdict.status)) | {
        "uid": memory.uid,
        "reason": "; ".join(reasons),
        "blocked": case.uncommitted,
        "contradictions": case.contradictions,
        "conflicts": [
            {"field": name, "actor": edit.actor, "value": edit.payload[name]}
            for name in memory.conflicts
            for edit in rival_edits(case.store.log.history(memory.uid), name)
        ],
        "evidence": [dict(views.evidence(item._replace(content=None))) for item in evidence],
        "changes": [
            change | {"commit": None if doubt.suffix else _commit(commits.get(doubt.anchor))}
            for doubt, change in case.changes
        ],
    }


def _commit(commit: Commit | None) -> Json | None:
    if commit is None:
        return None
    return {"id": commit.id, "author": commit.author, "at": commit.at, "subject": commit.subject}
