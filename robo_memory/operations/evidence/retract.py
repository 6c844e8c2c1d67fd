"""`roco evidence retract` takes evidence back. It then gives no strength, and never runs."""

from __future__ import annotations

from collections.abc import Collection

from robo_memory import results
from robo_memory.drift import checks
from robo_memory.errors import ValidationError
from robo_memory.git.snapshots import Snapshot
from robo_memory.model import fields
from robo_memory.model.checks import Command, command_of
from robo_memory.model.types import Memory
from robo_memory.model.vocabulary import Scope
from robo_memory.operations.evidence.add import summary
from robo_memory.store.store import Store
from robo_memory.workspace.lookup import find_evidence
from robo_memory.workspace.transaction import Change, changing
from robo_memory.workspace.workspace import Workspace


def retract(
    workspace: Workspace, evidence_id: int | str, reason: str, scope: Scope | None
) -> results.AttachedEvidence:
    reason = fields.required_text("reason", reason)
    store, memory_id, item = find_evidence(workspace, evidence_id, scope)
    if item.status == "retracted":
        raise ValidationError(f"evidence {item.id} is already retracted", "nothing needs doing")
    memory = store.memories.get([memory_id])[memory_id]
    with changing(workspace, store) as change:
        if command := command_of(item):
            retract_checks(change, memory, [command], reason)
        else:
            change.add(memory, "evidence_retracted", reason, {"evidence": item.uid})
    return summary(workspace, store, memory, item.id)


def retract_checks(
    change: Change,
    memory: Memory,
    commands: Collection[Command],
    reason: str,
    action: str = "activate",
) -> list[results.RetractedCheck]:
    """Retract every run of these commands, since any one of them would keep the check in force."""
    found: list[results.RetractedCheck] = []
    for item in change.state(memory).evidence if commands else ():
        if item.status != "retracted" and (command := command_of(item)) in commands:
            change.add(memory, "evidence_retracted", reason, {"evidence": item.uid}, action=action)
            found.append({"evidence_id": item.id, "command": str(command)})
    return found


def refuting_checks(
    workspace: Workspace, store: Store, memory: Memory, at: Snapshot | None
) -> set[Command]:
    """Return the checks that a confirmation overrules. A failure that is mended needs none."""
    found = set(checks.flagging(store, memory))
    if store.scope == "repo" and (found or memory.id in store.checks.refuted()):
        reader, repository, ids = workspace.reader, workspace.repository, [memory.id]
        pending = [at] if at else [repository.index, repository.disk]
        if all(checks.passing(reader, store, snapshot, ids) for snapshot in pending):
            return set()
        for snapshot in (repository.head, *pending):
            found |= {each.command for each in checks.failing(reader, store, snapshot, ids)}
    return found
