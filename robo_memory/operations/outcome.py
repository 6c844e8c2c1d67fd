"""`roco outcome` records how a memory served whoever relied on it."""

from __future__ import annotations

from robo_memory import results
from robo_memory.model import fields
from robo_memory.model.lifecycle import check_live
from robo_memory.model.types import Json
from robo_memory.model.vocabulary import OUTCOMES, Outcome, Scope
from robo_memory.operations.session import session_book, session_name
from robo_memory.workspace import views
from robo_memory.workspace.lookup import find
from robo_memory.workspace.transaction import changing
from robo_memory.workspace.workspace import Workspace

_FLAGGING = ("contradicted", "stale")


def record_outcome(
    workspace: Workspace,
    reference: int | str,
    outcome: Outcome,
    note: str | None,
    scope: Scope | None,
) -> results.RecordedOutcome:
    outcome, note = fields.choice("outcome", outcome, OUTCOMES), fields.text("reason", note)
    store, memory = find(workspace, reference, scope)
    with changing(workspace, store) as change:
        check_live(change.state(memory).memory)
        change.add(
            memory, "served", note, {"outcome": outcome} | _session_payload(workspace, store.scope)
        )
        if outcome in _FLAGGING:
            change.add(memory, "flagged", f"outcome:{outcome} {note or ''}".strip()[:500])
        memory = change.state(memory).memory
    effective = workspace.status_of(store, memory)
    return {
        "id": memory.id,
        "outcome": outcome,
        "outcome_score": memory.outcome_score,
        "status": effective.status,
        **views.doubt(effective.doubt),
        "revision": memory.revision,
    }


def _session_payload(workspace: Workspace, scope: Scope) -> Json:
    if scope != "repo":
        return {}
    book, name = session_book(workspace), session_name(None)
    session = book.find(name) if name else book.current()
    return {"session": session.uid} if session else {}
