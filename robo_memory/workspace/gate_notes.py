"""This module notes what the gate did with a staged change, for `roco stats` and `roco tidy`."""

from __future__ import annotations

from collections.abc import Sequence

from robo_memory import results
from robo_memory.drift.anchor_check import reason_for
from robo_memory.model.times import now
from robo_memory.model.types import Target
from robo_memory.store.gate_notes import GateNote
from robo_memory.workspace.affected import Altered, Impact
from robo_memory.workspace.workspace import Workspace

_MAX_FILES = 5


def note_attempt(
    workspace: Workspace, altered: Altered, judged: Sequence[results.AffectedMemory]
) -> None:
    store, head, at = workspace.store("repo"), workspace.repository.head_commit or "", now()
    notes = [
        GateNote(key, head, row["blocks"], at, row["doubt"], *_change(workspace, altered[key]))
        for row in judged
        if (key := row["id"]) is not None and key in altered
    ]
    if notes:
        store.save_if_free(lambda: store.gate_notes.add(notes))


def _change(
    workspace: Workspace, impact: Impact
) -> tuple[str, tuple[tuple[Target, str | None], ...]]:
    """Return the reason, and enough of the code to recognise it in a later commit."""
    reader, repository = workspace.reader, workspace.repository
    code = {each.seen.target: each.seen.fingerprint for each in impact.anchors}
    files = {each.file for each in impact.refutations if each.file}
    # A check does not say which file made it fail.
    paths = files if files or code else reader.changes(repository.index, repository.head)
    for target in (Target("file", path) for path in sorted(paths)[:_MAX_FILES]):
        staged = reader.code(target, repository.index)
        code[target] = staged.fingerprint if staged else None
    reasons = (reason_for(each.anchor, each.seen.state) for each in impact.anchors)
    return "; ".join(reasons), tuple(code.items())
