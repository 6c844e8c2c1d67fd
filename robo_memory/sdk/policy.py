"""The rules that a repository can turn on: what promotion needs, and what is protected."""

from collections.abc import Sequence

from robo_memory.errors import PolicyError, ValidationError
from robo_memory.model import fields
from robo_memory.model.conflicts import expect_revision
from robo_memory.model.durations import seconds_in
from robo_memory.model.events import LOCAL, Event, in_order, next_event
from robo_memory.model.times import in_seconds, now
from robo_memory.model.types import Json, Memory, State
from robo_memory.model.vocabulary import GRANTABLE, STATUS_AFTER
from robo_memory.sdk.lookup import find
from robo_memory.sdk.workspace import Workspace

_GRANT = "grant_made"
_VERB_FOR = {status: verb for verb, status in STATUS_AFTER.items()}
# Doubt, evidence and outcomes need no grant, since they change nothing that a memory says.
_ACTION_FOR = {
    "edited": "edit",
    "anchored": "reanchor",
    "unanchored": "reanchor",
    "confirmed": "activate",
    "promoted": "activate",
    "linked": "link",
    "unlinked": "link",
}


def promotion_obstacle(workspace: Workspace, state: State) -> PolicyError | None:
    """The first rule that keeps the actor from making this memory active."""
    memory, policy = state.memory, workspace.policy
    if memory.scope != "repo" or not policy.guards_promotion:
        return None
    history = _since_its_wording(workspace.store("repo").log.history(memory.uid))
    if policy.promotion_needs_verified_evidence and not any(
        item.status == "verified" for item in state.evidence
    ):
        remedy = f"use `roco evidence run {memory.id} -- COMMAND`, or cite a commit or a file"
        return _held_back(memory, "promotion_needs_verified_evidence", remedy)
    if policy.promotion_needs_other_actor and workspace.actor == history[0].actor:
        remedy = (
            f"someone other than {history[0].actor} must run `roco status {memory.id} activate`"
        )
        return _held_back(memory, "promotion_needs_other_actor", remedy)
    if policy.promotion_needs_two_successes and not _has_two_successes(history):
        remedy = (
            f"two actors, in different sessions, must each run `roco outcome {memory.id} success`"
        )
        return _held_back(memory, "promotion_needs_two_successes", remedy)
    return None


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
        (event.actor, event.payload.get("session") or event.id)
        for event in history
        if event.kind == "served" and event.payload.get("outcome") == "success"
    }
    return any(a[0] != b[0] and a[1] != b[1] for a in successes for b in successes)


def action_of(kind: str, payload: Json) -> str | None:
    """What an event of this kind needs a grant for."""
    if kind == "linked" and payload["link_type"] == "supersedes":
        return "supersede"
    return _VERB_FOR[payload["status"]] if kind == "retired" else _ACTION_FOR.get(kind)


def missing_grant(workspace: Workspace, memory: Memory, action: str | None) -> PolicyError | None:
    """`memory` is as it was before the operation began."""
    protecting = [tag for tag in memory.tags if tag in workspace.policy.protected_tags]
    if not (action and protecting and memory.scope == "repo"):
        return None
    for event in workspace.store("repo").log.history(_grants_uid(memory)):
        if (event.kind, event.origin) == (_GRANT, LOCAL):
            terms = event.payload
            is_for_this = (terms["action"], terms["revision"]) == (action, memory.revision)
            if is_for_this and terms["expires_at"] > now():
                return None
    return PolicyError(
        f"memory {memory.id} is tagged {protecting[0]}, which the policy has in protected_tags",
        f"a person must first run `roco grant {memory.id} {action} --revision {memory.revision}`",
    )


def grant(
    workspace: Workspace, reference: int | str, action: str, revision: object, ttl: object
) -> Json:
    action = fields.choice("action", action, GRANTABLE)
    expires_at = in_seconds(seconds_in("the ttl", ttl))
    store, memory = find(workspace, reference, "repo")
    if not set(memory.tags).intersection(workspace.policy.protected_tags):
        raise ValidationError(
            f"memory {memory.id} is not protected, so it needs no grant",
            "protected_tags in .cortex/config.toml says which are",
        )
    with workspace.writing(store):
        history = store.log.history(memory.uid)
        expect_revision(f"memory {memory.id}", revision, history, f"roco show {memory.id}")
        terms = {"action": action, "revision": len(history), "expires_at": expires_at}
        store.append([next_event(_grants_uid(memory), [], _GRANT, workspace.actor, None, terms)])
    return {"id": memory.id} | terms


def _grants_uid(memory: Memory) -> str:
    """Grants are no part of a memory's history, or they would be shared and move its revision."""
    return f"g_{memory.uid}"
