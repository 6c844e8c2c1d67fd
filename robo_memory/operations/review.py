"""These operations list what is blocked or flagged, and rerun the commands that vouch for it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from robo_memory import results
from robo_memory.drift.blame import last_changes
from robo_memory.drift.statuses import EffectiveStatus
from robo_memory.errors import PolicyError, ValidationError
from robo_memory.evidence.commands import Approvals, Command, Run, run
from robo_memory.git.history import Commit
from robo_memory.model import fields
from robo_memory.model.doubt import Doubt, Refutation, strongest
from robo_memory.model.fold import rival_edits
from robo_memory.model.types import Anchor, Evidence, Memory
from robo_memory.model.vocabulary import DOUBT_LEVELS, Gate
from robo_memory.operations.evidence.run import (
    FAILED_PREFIX,
    Fingerprints,
    check_writable,
    disk_fingerprints,
    flag_if_failed,
    run_payload,
)
from robo_memory.operations.status import confirm
from robo_memory.store.memories import Filter
from robo_memory.store.store import Store
from robo_memory.workspace import views
from robo_memory.workspace.affected import (
    Altered,
    AlteredAnchor,
    Impact,
    altered_anywhere,
    blocks,
    doubt_from,
    explained_changes,
    gate_of,
    protection,
)
from robo_memory.workspace.lookup import find
from robo_memory.workspace.sharing import warn_if_behind
from robo_memory.workspace.transaction import changing
from robo_memory.workspace.workspace import Workspace


class _Case(NamedTuple):
    store: Store
    memory: Memory
    status: EffectiveStatus
    changes: list[tuple[AlteredAnchor, results.AnchorChange]]
    refutations: list[Refutation]
    doubt: Doubt | None
    is_blocked: bool

    @property
    def contradictions(self) -> list[str]:
        return [text for _, change in self.changes for text in change["contradictions"]]

    @property
    def urgency(self) -> tuple[object, ...]:
        """Sort by doubt. Memories that need review only through others follow those others."""
        rank = self.doubt.rank if self.doubt else DOUBT_LEVELS.index("suspect")  # a conflict
        signs = self.contradictions, self.is_blocked, self.changes
        return -rank, *(not sign for sign in signs), -self.memory.importance, self.memory.id


def review(
    workspace: Workspace,
    references: Sequence[int | str],
    limit: int | None,
    gate: Gate | None = None,
) -> results.ReviewQueue:
    most = None if limit is None else fields.whole_number("limit", limit, 0)
    wanted = {find(workspace, reference)[1].uid for reference in references}
    level = gate or gate_of(workspace)
    cases = [
        case for store in workspace.stores() for case in _cases(workspace, store, wanted, level)
    ]
    shown = sorted(cases, key=lambda case: case.urgency)[:most]
    committed = [
        (altered.anchor, altered.seen.target)
        for case in shown
        for altered, _ in case.changes
        if not altered.suffix
    ]
    commits = last_changes(workspace.reader, committed) if committed else {}
    if workspace.has_store("repo"):
        warn_if_behind(workspace)
    data = [_item(workspace, case, commits) for case in shown]
    return {"data": data, "matched": len(cases), "meta": workspace.meta()}


def _cases(workspace: Workspace, store: Store, wanted: set[str], gate: Gate) -> Iterator[_Case]:
    resolver = workspace.status_resolver(store)
    altered = altered_anywhere(workspace) if store.scope == "repo" else {}
    ids = {*altered, *resolver.needing_review(), *store.memories.in_conflict()}
    memories = [it for it in store.memories.get(ids).values() if not wanted or it.uid in wanted]
    statuses = resolver.statuses(memories)
    explained = explained_changes(workspace, memories, altered)
    for memory in memories:
        status, impact = statuses[memory.id], altered.get(memory.id, Impact([], [], True))
        changes = list(zip(impact.anchors, explained.get(memory.id, []), strict=True))
        pending = None if impact.is_committed else doubt_from(workspace, memory, impact)
        doubts = [each for each in (pending, status.doubt) if each]
        is_blocked = pending is not None and blocks(impact, pending, gate)
        doubt = strongest(doubts) if doubts else None
        yield _Case(store, memory, status, changes, impact.refutations, doubt, is_blocked)


def _item(workspace: Workspace, case: _Case, commits: dict[Anchor, Commit]) -> results.ReviewItem:
    memory = case.memory
    evidence = case.store.memories.evidence([memory.id]).get(memory.id, [])
    reasons = [altered.reason for altered, _ in case.changes if altered.suffix]
    if case.status.status == "needs_review" and case.status.reason:
        reasons.insert(0, case.status.reason)
    reasons += [it.status_reason for it in case.refutations if it not in case.status.refutations]
    reasons += [f"conflict:{name}" for name in memory.conflicts]
    return {
        **views.headline(memory, case.status.status, case.doubt),
        "uid": memory.uid,
        "reason": "; ".join(reasons),
        "blocked": case.is_blocked,
        "contradictions": case.contradictions,
        "conflicts": [
            {"field": name, "actor": edit.actor, "value": edit.payload[name]}
            for name in memory.conflicts
            for edit in rival_edits(case.store.log.history(memory.uid), name)
        ],
        "evidence": [views.evidence(item._replace(content=None)) for item in evidence],
        "changes": [
            {**change, "commit": None if altered.suffix else _commit(commits.get(altered.anchor))}
            for altered, change in case.changes
        ],
        "refutations": list(map(views.refutation, case.refutations)),
        **protection(workspace, memory),
    }


def _commit(commit: Commit | None) -> results.ChangingCommit | None:
    if commit is None:
        return None
    return {"id": commit.id, "author": commit.author, "at": commit.at, "subject": commit.subject}


def recheck(
    workspace: Workspace,
    references: Sequence[int | str],
    timeout: int,
    approve: Callable[[str], bool] | None,
) -> results.RecheckReport:
    seconds = fields.whole_number("timeout", timeout, 1, 10**6)
    store = workspace.store("repo")
    check_writable(store)
    wanted = {find(workspace, reference, "repo")[1].id for reference in references}
    altered = altered_anywhere(workspace)
    due = [memory for memory in _due(store, altered) if not wanted or memory.id in wanted]
    evidence = store.memories.evidence(memory.id for memory in due)
    checks = {
        memory: found for memory in due if (found := _commands(memory, evidence.get(memory.id, [])))
    }
    before = {memory: disk_fingerprints(workspace, store, memory) for memory in checks}
    commands = dict.fromkeys(command for found in checks.values() for command in found)
    runs = {command: _run_if_approved(workspace, command, seconds, approve) for command in commands}
    # A command may have changed the very code that it was to check, so look again.
    with workspace.afresh() as later:
        outcomes = {it: _settle(later, it, checks[it], runs, before[it]) for it in checks}
    # A test can pass although the words no longer fit.
    explained = explained_changes(workspace, list(checks), altered)
    return {
        "data": [
            {
                "id": memory.id,
                "statement": memory.statement,
                "outcome": outcome,
                "contradictions": [
                    text for each in explained.get(memory.id, []) for text in each["contradictions"]
                ],
            }
            for memory, outcome in outcomes.items()
        ],
        "commands": [_command_view(command, result) for command, result in runs.items()],
        "meta": workspace.meta(),
    }


def _command_view(command: Command, result: Run | None) -> results.RecheckedCommand:
    view: results.RecheckedCommand = {
        "command": str(command),
        "folder": command.folder,
        "ran": False,
    }
    if result is None:
        return view
    return {**view, "ran": True, "exit_status": result.exit_status, "output": result.output}


def _due(store: Store, altered: Altered) -> list[Memory]:
    """Return what has drifted or failed a run. A conflict or a manual flag is left for a person."""
    flagged = store.memories.ids(Filter(standing="needs_review"))
    return [
        memory
        for memory in store.memories.get({*altered, *flagged}).values()
        if not memory.conflicts
        and (
            memory.standing != "needs_review"
            or (memory.standing_reason or "").startswith(FAILED_PREFIX)
        )
    ]


def _commands(memory: Memory, evidence: list[Evidence]) -> dict[Command, Evidence]:
    """Map each command to its latest item. A confirmation dismisses one that has never passed."""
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
) -> results.RecheckOutcome:
    store = workspace.store("repo")
    ran = {command: result for command in checks if (result := runs[command])}
    with changing(workspace, store) as change:
        is_unchanged = change.state(memory).memory.revision == memory.revision
        for command, result in ran.items():
            payload = {"evidence": checks[command].uid} | run_payload(command, result, before)
            change.add(memory, "evidence_checked", None, payload)
            flag_if_failed(change, memory, command, result)
        if not all(result.passed for result in ran.values()):
            return "failed"
        if len(ran) < len(checks):
            return "not_run"
        if None in before.values():
            return "anchor_missing"
        if not is_unchanged or before != disk_fingerprints(workspace, store, memory):
            return "changed_meanwhile"
        reason = f"passed again: {'; '.join(map(str, checks))}"[:500]
        try:
            confirm(change, change.state(memory), reason, workspace.repository.disk, by_a_run=True)
        except PolicyError as error:
            workspace.warn(f"{error.message}; {error.hint}")
            return "held_by_policy"
        return "confirmed"
