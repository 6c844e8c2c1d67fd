"""This module notes what the gate did with a staged change, for `roco stats` and `roco tidy`."""

from __future__ import annotations

from collections.abc import Sequence

from robo_memory import results
from robo_memory.config import FOLDER
from robo_memory.drift.anchor_check import reason_for
from robo_memory.model.types import Target
from robo_memory.store.gate_notes import GateNote
from robo_memory.workspace.affected import Altered, Impact
from robo_memory.workspace.workspace import Workspace

_MAX_FILES = 20


def note_attempt(
    workspace: Workspace, at: str, altered: Altered, judged: Sequence[results.AffectedMemory]
) -> None:
    """Note each altered memory. One that was not judged has been confirmed by its checks."""
    store, head = workspace.store("repo"), workspace.repository.head_commit or ""
    verdicts = {row["id"]: (row["blocks"], row["doubt"]) for row in judged}
    notes = []
    for key, impact in altered.items():
        blocks, doubt = verdicts.get(key, (False, "nearby"))
        reason = "; ".join(reason_for(each.anchor, each.seen.state) for each in impact.anchors)
        notes.append(GateNote(key, head, blocks, at, doubt, reason, _staged(workspace, impact)))
    store.save_if_free(lambda: store.gate_notes.add(notes))


def _staged(workspace: Workspace, impact: Impact) -> tuple[tuple[Target, str | None], ...]:
    """Return enough of the code to recognise it in a later commit."""
    reader, repository = workspace.reader, workspace.repository
    paths = {each.file for each in impact.refutations if each.file}
    if any(each.file is None for each in impact.refutations):
        # A check does not say which file made it fail.
        changed = reader.changes(repository.index, repository.head)
        paths |= {path for path in changed if not path.startswith(f"{FOLDER}/")}
    code = {each.seen.target: each.seen.code for each in impact.anchors}
    files = (Target("file", path) for path in sorted(paths)[:_MAX_FILES])
    for target in [*(target for target in code if not code[target]), *files]:
        code[target] = reader.code(target, repository.index)
    return tuple((target, it.fingerprint if it else None) for target, it in code.items())
