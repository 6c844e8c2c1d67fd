"""Memories with a protected tag change only under a grant."""

from robo_memory.errors import PolicyError, ValidationError
from robo_memory.model import fields
from robo_memory.model.conflicts import expect_revision
from robo_memory.model.durations import seconds_in
from robo_memory.model.events import LOCAL, next_event
from robo_memory.model.times import in_seconds, now
from robo_memory.model.types import Json, Memory
from robo_memory.model.vocabulary import GRANTABLE, VERB_FOR
from robo_memory.sdk.lookup import find
from robo_memory.sdk.workspace import Workspace

_GRANT = "grant_made"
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


def action_of(kind: str, payload: Json) -> str | None:
    """What an event of this kind needs a grant for."""
    if kind == "linked" and payload["link_type"] == "supersedes":
        return "supersede"
    return VERB_FOR[payload["status"]] if kind == "retired" else _ACTION_FOR.get(kind)


def protecting_tags(workspace: Workspace, memory: Memory) -> list[str]:
    tags = memory.tags if memory.scope == "repo" else ()
    return [tag for tag in tags if tag in workspace.policy.protected_tags]


def missing_grant(workspace: Workspace, memory: Memory, action: str | None) -> PolicyError | None:
    """`memory` is as it was before the operation began."""
    if not (action and (protecting := protecting_tags(workspace, memory))):
        return None
    lapsed = False
    for event in workspace.store("repo").log.history(_grants_uid(memory)):
        if (event.kind, event.origin) == (_GRANT, LOCAL):
            terms = event.payload
            is_for_this = (terms["action"], terms["revision"]) == (action, memory.revision)
            if is_for_this and terms["expires_at"] > now():
                return None
            lapsed = lapsed or terms["action"] == action
    return PolicyError(
        f"memory {memory.id} is tagged {protecting[0]}, which the policy has in protected_tags"
        + "; its grant has lapsed, with time or a later change" * lapsed,
        f"a person must first run `roco grant {memory.id} {action} --revision {memory.revision}`",
    )


def grant(
    workspace: Workspace, reference: int | str, action: str, revision: object, ttl: object
) -> Json:
    action = fields.choice("action", action, GRANTABLE)
    expires_at = in_seconds(seconds_in("the ttl", ttl, workspace.warn))
    store, memory = find(workspace, reference, "repo")
    if not protecting_tags(workspace, memory):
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
