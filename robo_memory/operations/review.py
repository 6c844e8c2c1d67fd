"""What is blocked or flagged, with all that it takes to decide, most urgent first."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from robo_memory.drift.blame import last_changes
from robo_memory.drift.statuses import EffectiveStatus
from robo_memory.errors import PolicyError, ValidationError
from robo_memory.evidence.approvals import Approvals
from robo_memory.evidence.runs import Command, Run, run
from robo_memory.git.history import Commit
from robo_memory.model import fields
from robo_memory.model.fold import rival_edits
from robo_memory.model.types import Anchor, Evidence, Json, Memory
from robo_memory.operations.evidence.run import (
    FAILED_PREFIX,
    Fingerprints,
    check_writable,
    disk_fingerprints,
    flag_if_failed,
    run_payload,
)
from robo_memory.operations.hooks import Doubt, Doubts, all_doubts, explained_changes, protection
from robo_memory.operations.status import confirm
from robo_memory.store.memories import Filter
from robo_memory.store.store import Store
from robo_memory.workspace import views
from robo_memory.workspace.lookup import find
from robo_memory.workspace.sharing import warn_if_behind
from robo_memory.workspace.transaction import Change, changing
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
        resolver.statuses(memories),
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


def recheck(
    workspace: Workspace,
    references: Sequence[int | str],
    timeout: int,
    approve: Callable[[str], bool] | None,
) -> Json:
    seconds = fields.whole_number("timeout", timeout, 1, 10**6)
    store = workspace.store("repo")
    check_writable(store)
    wanted = {find(workspace, reference, "repo")[1].id for reference in references}
    doubts = all_doubts(workspace)
    due = [memory for memory in _due(store, doubts) if not wanted or memory.id in wanted]
    evidence = store.memories.evidence(memory.id for memory in due)
    checks = {
        memory: found for memory in due if (found := _commands(memory, evidence.get(memory.id, [])))
    }
    before = {memory: disk_fingerprints(workspace, store, memory) for memory in checks}
    commands = dict.fromkeys(command for found in checks.values() for command in found)
    runs = {command: _run_if_approved(workspace, command, seconds, approve) for command in commands}
    # A command may have changed the very code that it was to check, so look again.
    with workspace.afresh() as later:
        data = [_settle(later, memory, checks[memory], runs, before[memory]) for memory in checks]
    # A test can pass although the words no longer fit.
    explained = explained_changes(workspace, list(checks), doubts)
    for item in data:
        changes = explained.get(item["id"], [])
        item["contradictions"] = [text for each in changes for text in each["contradictions"]]
    return {
        "data": data,
        "commands": [
            {"command": str(command), "folder": command.folder, "ran": result is not None}
            | (result._asdict() if result else {})
            for command, result in runs.items()
        ],
        "meta": workspace.meta(),
    }


def _due(store: Store, doubts: Doubts) -> list[Memory]:
    """Drifted, or flagged by a run. A conflict, or a flag set by hand, is left for a person."""
    flagged = store.memories.ids(Filter(standing="needs_review"))
    return [
        memory
        for memory in store.memories.get({*doubts, *flagged}).values()
        if not memory.conflicts
        and (
            memory.standing != "needs_review"
            or (memory.standing_reason or "").startswith(FAILED_PREFIX)
        )
    ]


def _commands(memory: Memory, evidence: list[Evidence]) -> dict[Command, Evidence]:
    """Each with its latest item. A confirmation dismisses a command that has never passed."""
    items = [
        (Command(tuple(item.facts["argv"]), item.facts["folder"]), item)
        for item in evidence
        if "argv" in item.facts
    ]
    relevant = {
        command
        for command, item in items
        if item.facts.get("has_passed") or item.created_at >= memory.last_verified_at
    }
    return {command: item for command, item in items if command in relevant}


def _run_if_approved(
    workspace: Workspace, command: Command, seconds: int, approve: Callable[[str], bool] | None
) -> Run | None:
    approvals = Approvals(workspace.repository.common_dir)
    if command not in approvals:
        shown = str(command) if command.folder == "." else f"{command}  (in {command.folder})"
        if not (approve and approve(shown)):
            return None
        approvals.add(command)
    try:
        return run(command, workspace.repository.top, seconds)
    except ValidationError as error:
        workspace.warn(error.message)
        return None


def _settle(
    workspace: Workspace,
    memory: Memory,
    checks: dict[Command, Evidence],
    runs: dict[Command, Run | None],
    before: Fingerprints,
) -> Json:
    store = workspace.store("repo")
    results = {command: result for command in checks if (result := runs[command])}
    with changing(workspace, store) as change:
        is_unchanged = change.state(memory).memory.revision == memory.revision
        for command, result in results.items():
            item = checks[command]
            change.add(
                memory,
                "evidence_checked",
                None,
                {"evidence": item.uid} | run_payload(command, result, before),
            )
            flag_if_failed(change, memory, command, result)
        if not all(result.passed for result in results.values()):
            outcome = "failed"
        elif len(results) < len(checks):
            outcome = "not_run"
        elif None in before.values():
            outcome = "anchor_missing"
        elif not is_unchanged or before != disk_fingerprints(workspace, store, memory):
            outcome = "changed_meanwhile"
        else:
            outcome = _confirm(change, memory, f"passed again: {'; '.join(map(str, checks))}"[:500])
    return {"id": memory.id, "statement": memory.statement, "outcome": outcome}


def _confirm(change: Change, memory: Memory, reason: str) -> str:
    disk = change.workspace.repository.disk
    try:
        confirm(change, change.state(memory), reason, disk, by_a_run=True)
    except PolicyError as error:
        change.workspace.warn(f"{error.message}; {error.hint}")
        return "held_by_policy"
    return "confirmed"
