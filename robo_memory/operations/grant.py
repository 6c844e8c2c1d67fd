"""`roco grant` allows one change to a protected memory."""

from __future__ import annotations

from robo_memory import results
from robo_memory.errors import ValidationError
from robo_memory.model import fields
from robo_memory.model.events import next_event
from robo_memory.model.lifecycle import expect_revision
from robo_memory.model.times import in_seconds
from robo_memory.model.vocabulary import GRANTABLE
from robo_memory.text.durations import seconds_in
from robo_memory.workspace.lookup import find
from robo_memory.workspace.policy import GRANT, grants_uid, protecting_tags
from robo_memory.workspace.workspace import Workspace


def grant(
    workspace: Workspace, reference: int | str, action: str, revision: object, ttl: object
) -> results.Grant:
    action = fields.choice("action", action, GRANTABLE)
    expires_at = in_seconds(seconds_in("the ttl", ttl, workspace.warn))
    store, memory = find(workspace, reference, "repo")
    if not protecting_tags(workspace, memory):
        raise ValidationError(
            f"memory {memory.id} is not protected, so it needs no grant",
            "protected_tags in .cortex/config.toml says which are",
        )
    with workspace.writing(store):
        history = store.log.whole_history(memory.uid)
        expect_revision(f"memory {memory.id}", revision, history, f"roco show {memory.id}")
        terms = {"action": action, "revision": len(history), "expires_at": expires_at}
        store.append([next_event(grants_uid(memory), [], GRANT, workspace.actor, None, terms)])
    return {"id": memory.id, "action": action, "revision": len(history), "expires_at": expires_at}
