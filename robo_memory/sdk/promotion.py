"""What a repository's policy asks before a memory becomes active."""

from collections.abc import Sequence

from robo_memory.errors import PolicyError
from robo_memory.model.events import Event, in_order
from robo_memory.model.types import Memory, State
from robo_memory.sdk.workspace import Workspace


def promotion_obstacle(workspace: Workspace, state: State) -> PolicyError | None:
    """The first rule that keeps the actor from making this memory active."""
    memory, policy = state.memory, workspace.policy
    if memory.scope != "repo" or not policy.guards_promotion:
        return None
    history = _since_its_wording(workspace.store("repo").log.history(memory.uid))
    authors = {_folded(history[0].actor), _folded(history[0].payload.get("recorded_by"))}
    if policy.promotion_needs_verified_evidence and not _is_verified(state, history):
        remedy = f"use `roco evidence run {memory.id} -- COMMAND`, or cite a commit or a file"
        return _held_back(memory, "promotion_needs_verified_evidence", remedy)
    if policy.promotion_needs_other_actor and _folded(workspace.actor) in authors:
        command = f'roco status {memory.id} activate --reason "..."'
        remedy = f"someone other than {workspace.actor} must run `{command}`"
        return _held_back(memory, "promotion_needs_other_actor", remedy)
    if policy.promotion_needs_two_successes and not _has_two_successes(history):
        remedy = (
            f"two actors, in different sessions, must each run `roco outcome {memory.id} success`"
        )
        return _held_back(memory, "promotion_needs_two_successes", remedy)
    return None


def _folded(actor: object) -> str:
    return str(actor).casefold()


def _is_verified(state: State, history: Sequence[Event]) -> bool:
    """By evidence that was checked for these words, not for earlier ones or another memory's."""
    checked = {
        event.payload.get("evidence", event.id)
        for event in history
        if event.kind in ("evidence_added", "evidence_checked") and "inherited" not in event.payload
    }
    return any(item.status == "verified" and item.uid in checked for item in state.evidence)


def _held_back(memory: Memory, rule: str, remedy: str) -> PolicyError:
    return PolicyError(f"memory {memory.id} cannot become active: the policy has {rule}", remedy)


def _since_its_wording(events: Sequence[Event]) -> list[Event]:
    history = in_order(events)
    wordings = [
        position
        for position, event in enumerate(history)
        if event.kind in ("recorded", "edited") and "statement" in event.payload
    ]
    return history[wordings[-1] :]


def _has_two_successes(history: Sequence[Event]) -> bool:
    successes = {
        (_folded(event.actor), event.payload.get("session") or event.id)
        for event in history
        if event.kind == "served" and event.payload.get("outcome") == "success"
    }
    return any(a[0] != b[0] and a[1] != b[1] for a in successes for b in successes)
