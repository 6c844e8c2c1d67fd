"""Confirms, flags and retires memories."""

from collections.abc import Iterable, Sequence

from robo_memory.errors import AnchorError, IllegalTransitionError, ValidationError
from robo_memory.git.snapshots import Snapshot
from robo_memory.lean import NamedTuple
from robo_memory.model import fields
from robo_memory.model.decoding import Line
from robo_memory.model.lifecycle import check_move
from robo_memory.model.types import Json, Memory, State
from robo_memory.model.vocabulary import DEPENDENCIES, LIVE, STATUS_AFTER
from robo_memory.sdk import views
from robo_memory.sdk.changes import Change, changing
from robo_memory.sdk.editing import add_link
from robo_memory.sdk.lookup import find, find_beside
from robo_memory.sdk.recording import REJECTIONS
from robo_memory.sdk.workspace import Workspace
from robo_memory.store.store import Store

_VERB_FOR = {status: verb for verb, status in STATUS_AFTER.items()}


class Move(NamedTuple):
    action: str  # a verb, or the status that it leads to
    reason: str
    replacement: int | str | None = None
    scope: str | None = None
    at: str | None = None  # confirm this revision's code instead of the disk's


def change_status(workspace: Workspace, references: Sequence[int | str], move: Move) -> list[Json]:
    """All of the memories move, or none does."""
    store, memories = _apply(workspace, references, move)
    verdicts = workspace.judge(store).verdicts(store.memories.get(m.id for m in memories).values())
    return [
        {"id": memory.id, "status": verdict.status, "scope": store.scope}
        | ({"status_reason": verdict.reason} if verdict.status == "needs_review" else {})
        for memory in memories
        for verdict in [verdicts[memory.id]]
    ]


def change_status_batch(workspace: Workspace, lines: Iterable[Line]) -> Json:
    numbers, failed = [], []
    for line in lines:
        try:
            given = line.fields()
            options = given.get("supersedes"), given.get("scope")
            move = Move(given.get("action", ""), given.get("reason", ""), *options)
            numbers += [memory.id for memory in _apply(workspace, [given.get("id", "")], move)[1]]
        except (*REJECTIONS, IllegalTransitionError) as error:
            failed.append(views.rejected(line.number, error))
    return {"updated": len(numbers), "updated_ids": numbers, "failed": failed}


def _apply(
    workspace: Workspace, references: Sequence[int | str], move: Move
) -> tuple[Store, list[Memory]]:
    action = _VERB_FOR.get(str(move.action), move.action)
    status = STATUS_AFTER[fields.choice("action", action, STATUS_AFTER)]
    reason = fields.required_text("reason", move.reason)
    if move.replacement is not None and status != "superseded":
        raise ValidationError("only `supersede` names a replacement", "leave out --supersedes")
    if move.at is not None and status != "active":
        raise ValidationError("only `activate` verifies a revision", "leave out --at")
    found = dict.fromkeys(find(workspace, reference, move.scope) for reference in references)
    stores = {store for store, _ in found}
    if len(stores) != 1:
        raise ValidationError(
            "give one or more ids, all of one scope", "run it once for each scope"
        )
    store, memories = stores.pop(), [memory for _, memory in found]
    replacement = (
        None if move.replacement is None else find_beside(workspace, store.scope, move.replacement)
    )
    at = None if move.at is None else workspace.repository.tree_at(move.at)
    with changing(workspace, store) as change:
        for memory in memories:
            state = change.state(memory)
            check_move(state.memory, status)
            if status == "active":
                confirm(change, state, reason, at)
            elif status == "needs_review":
                change.add(memory, "flagged", reason)
            else:
                change.add(memory, "retired", reason, {"status": status})
            if replacement:
                add_link(change, memory, "supersedes", replacement)
    return store, memories


def confirm(
    change: Change, state: State, reason: str, at: Snapshot | None = None, *, by_a_run: bool = False
) -> None:
    """A run vouches for code. Only a person can say that a memory outlives one it rested on."""
    number = state.memory.id
    found = {anchor: change.verifier.confirmation(anchor, at) for anchor in state.anchors}
    if gone := ", ".join(anchor.target.label for anchor in found if found[anchor] is None):
        remedy = f"use `roco record {number}` with --update-path or --remove-path"
        if not any(found.values()):
            raise AnchorError(f"memory {number} cannot be confirmed: {gone} is gone", remedy)
        change.workspace.warn(f"memory {number} stays flagged while {gone} is gone; {remedy}")
    payload: Json = {"anchors": [anchor.to_json() for anchor in found.values() if anchor]}
    if not by_a_run and (
        retired := [
            relation.other_uid
            for relation in change.store.memories.relations([number])
            if relation.direction == "outgoing"
            and relation.link_type in DEPENDENCIES
            and relation.other_standing not in LIVE
        ]
    ):
        payload["outlives"] = retired
    change.add(state.memory, "confirmed", reason, payload)
