"""Evidence that roco saw itself: it runs a command, and reruns it when the code has changed."""

import os
from collections.abc import Callable, Sequence

from robo_memory.drift.anchor_check import MISSING, check_anchor
from robo_memory.errors import PolicyError, ValidationError
from robo_memory.evidence.approvals import Approvals
from robo_memory.evidence.runs import Command, Run, run
from robo_memory.model import fields
from robo_memory.model.lifecycle import check_live
from robo_memory.model.types import Evidence, Json, Memory
from robo_memory.model.vocabulary import Scope
from robo_memory.operations.evidence.add import attach, summary
from robo_memory.operations.hooks import Doubts, all_doubts, explained_changes
from robo_memory.operations.status import confirm
from robo_memory.store.database import read_only
from robo_memory.store.memories import Filter
from robo_memory.store.store import Store
from robo_memory.workspace.lookup import find
from robo_memory.workspace.transaction import Change, changing
from robo_memory.workspace.workspace import Workspace

_FAILED = "evidence_failed:"
_Fingerprints = dict[str, str | None]


def run_evidence(
    workspace: Workspace,
    reference: int | str,
    argv: Sequence[str],
    description: str | None,
    timeout: int,
    scope: Scope | None,
) -> Json:
    store, memory = find(workspace, reference, scope)
    check_live(memory)
    _check_writable(store)
    fingerprints = _fingerprints(workspace, store, memory)
    payload, command, result = run_as_evidence(workspace, argv, description, timeout, fingerprints)
    if workspace.in_repository:
        Approvals(workspace.repository.common_dir).add(command)
    with changing(workspace, store) as change:
        number = attach(change, memory, payload)
        _flag_if_failed(change, memory, command, result)
    found = {
        "status": payload["status"],
        "exit_status": result.exit_status,
        "output": result.output,
    }
    return summary(workspace, store, memory, number) | found


def run_as_evidence(
    workspace: Workspace,
    argv: Sequence[str],
    description: str | None,
    timeout: int,
    fingerprints: _Fingerprints,
) -> tuple[Json, Command, Run]:
    if isinstance(argv, str) or not fields.text_list("the command", argv):
        raise ValidationError(
            "there is no command to run", "give its words after --, as in: -- pytest -q"
        )
    seconds = fields.whole_number("timeout", timeout, 1, 10**6)
    repository = workspace.repository if workspace.in_repository else None
    top = repository.top if repository else os.getcwd()
    command = Command(tuple(argv), os.path.relpath(repository.start, top) if repository else ".")
    payload = {
        "kind": "test_output",
        "command": fields.required_text("command", str(command)),
        "description": fields.text("description", description) or f"Ran {command}"[:200],
    }
    result = run(command, top, seconds)
    return payload | _outcome(command, result, fingerprints), command, result


def recheck(
    workspace: Workspace,
    references: Sequence[int | str],
    timeout: int,
    approve: Callable[[str], bool] | None,
) -> Json:
    seconds = fields.whole_number("timeout", timeout, 1, 10**6)
    store = workspace.store("repo")
    _check_writable(store)
    wanted = {find(workspace, reference, "repo")[1].id for reference in references}
    doubts = all_doubts(workspace)
    due = [memory for memory in _due(store, doubts) if not wanted or memory.id in wanted]
    evidence = store.memories.evidence(memory.id for memory in due)
    checks = {
        memory: found for memory in due if (found := _commands(memory, evidence.get(memory.id, [])))
    }
    before = {memory: _fingerprints(workspace, store, memory) for memory in checks}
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


def _check_writable(store: Store) -> None:
    if not store.writable:
        raise read_only(store.path)


def _due(store: Store, doubts: Doubts) -> list[Memory]:
    """Drifted, or flagged by a run. A conflict, or a flag set by hand, is left for a person."""
    flagged = store.memories.ids(Filter(standing="needs_review"))
    return [
        memory
        for memory in store.memories.get({*doubts, *flagged}).values()
        if not memory.conflicts
        and (
            memory.standing != "needs_review" or (memory.standing_reason or "").startswith(_FAILED)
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
    before: _Fingerprints,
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
                {"evidence": item.uid} | _outcome(command, result, before),
            )
            _flag_if_failed(change, memory, command, result)
        if not all(result.passed for result in results.values()):
            outcome = "failed"
        elif len(results) < len(checks):
            outcome = "not_run"
        elif None in before.values():
            outcome = "anchor_missing"
        elif not is_unchanged or before != _fingerprints(workspace, store, memory):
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


def _fingerprints(workspace: Workspace, store: Store, memory: Memory) -> _Fingerprints:
    """Of the anchored code on disk, which is what a command runs against."""
    found: _Fingerprints = {}
    for anchor in store.memories.anchors([memory.id]).get(memory.id, ()):
        reader, disk = workspace.reader, workspace.repository.disk
        seen = check_anchor(reader, anchor, disk)
        code = None if seen.state == MISSING else reader.code(seen.target, disk)
        found[anchor.target.label] = code.fingerprint if code else None
    return found


def _outcome(command: Command, result: Run, fingerprints: _Fingerprints) -> Json:
    facts = {
        "argv": list(command.argv),
        "folder": command.folder,
        "exit_status": result.exit_status,
        "fingerprints": fingerprints,
    }
    return {
        "status": "verified" if result.passed else "failed",
        "content": result.output,
        "facts": facts | ({"has_passed": True} if result.passed else {}),
    }


def _flag_if_failed(change: Change, memory: Memory, command: Command, result: Run) -> None:
    if not result.passed and change.state(memory).memory.standing == "active":
        change.add(memory, "flagged", f"{_FAILED}{command}"[:500])
