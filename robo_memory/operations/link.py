"""`roco link` relates one memory to another."""

from __future__ import annotations

from robo_memory import results
from robo_memory.errors import ValidationError
from robo_memory.model import fields
from robo_memory.model.types import Json, Memory
from robo_memory.model.vocabulary import DEPENDENCIES, LIVE, MANUAL_LINKS, LinkType, Scope
from robo_memory.workspace.lookup import find, find_beside
from robo_memory.workspace.policy import missing_grant
from robo_memory.workspace.sharing import is_shared
from robo_memory.workspace.transaction import Change, changing
from robo_memory.workspace.workspace import Workspace


def link(
    workspace: Workspace,
    source: int | str,
    link_type: LinkType,
    destination: int | str,
    scope: Scope | None,
    *,
    remove: bool,
) -> results.ChangedLink:
    link_type = fields.choice("link type", link_type, MANUAL_LINKS)
    store, memory = find(workspace, source, scope)
    other = find_beside(workspace, store.scope, destination)
    with changing(workspace, store) as change:
        if remove:
            _expect_link(change, memory, link_type, other, present=True)
            change.add(memory, "unlinked", None, {"link_type": link_type, "to": other.uid})
        else:
            add_link(change, memory, link_type, other)
    return {"from_id": memory.id, "to_id": other.id, "link_type": link_type, "scope": store.scope}


def add_link(change: Change, memory: Memory, link_type: str, other: Memory) -> None:
    if memory.uid == other.uid:
        raise ValidationError(f"memory {memory.id} cannot be linked to itself", "name another one")
    _expect_link(change, memory, link_type, other, present=False)
    # It takes the other off the brief.
    if link_type == "resolves" and (refusal := missing_grant(change.workspace, other, "link")):
        raise refusal
    payload: Json = {"link_type": link_type, "to": other.uid}
    if link_type in DEPENDENCIES and other.standing not in LIVE:
        payload["outlives"] = [other.uid]
    change.add(memory, "linked", None, payload)
    if is_shared(change.workspace, memory) and not is_shared(change.workspace, other):
        change.workspace.warn(
            f"memory {other.id} is not shared, so others will not see it until it is"
        )


def _expect_link(
    change: Change, memory: Memory, link_type: str, other: Memory, *, present: bool
) -> None:
    if present != any(each[:2] == (link_type, other.uid) for each in change.state(memory).links):
        has = "has no" if present else "already has a"
        raise ValidationError(
            f"memory {memory.id} {has} {link_type} link to {other.id}",
            f"`roco show {memory.id}` lists its links",
        )
