"""Finds the memory that a number or a uid prefix names."""

from collections.abc import Sequence

from robo_memory.errors import AmbiguousIdError, NotFoundError, ValidationError
from robo_memory.model.fields import optional_choice
from robo_memory.model.types import Memory
from robo_memory.model.vocabulary import SCOPES
from robo_memory.sdk.workspace import Workspace
from robo_memory.store.store import Store


def find(
    workspace: Workspace, reference: int | str, scope: str | None = None
) -> tuple[Store, Memory]:
    name = str(reference).strip().removeprefix("#").lower()
    if not (name.isascii() and name.isalnum() and len(name) <= 18):
        raise ValidationError(
            f"{str(reference)[:40]!r} is not a memory id", "give a number or a uid from `roco list`"
        )
    found = [
        (store, memory) for store in stores_for(workspace, scope) for memory in _named(store, name)
    ]
    if not found:
        raise NotFoundError(f"there is no memory {name}", "`roco list` shows the ids")
    if len(found) > 1:
        choices = ", ".join(f"{memory.uid} ({memory.scope})" for _, memory in found)
        raise AmbiguousIdError(f"{name} names several memories", f"use a whole uid: {choices}")
    return found[0]


def find_together(
    workspace: Workspace, references: Sequence[int | str], scope: str | None
) -> tuple[Store, list[Memory]]:
    found = dict.fromkeys(find(workspace, reference, scope) for reference in references)
    stores = {store for store, _ in found}
    if len(stores) != 1:
        raise ValidationError(
            "give one or more ids, all of one scope", "run it once for each scope"
        )
    return stores.pop(), [memory for _, memory in found]


def find_beside(workspace: Workspace, scope: str, reference: int | str) -> Memory:
    """The other end of a link, which must be in the same store."""
    try:
        _, memory = find(workspace, reference)
    except AmbiguousIdError:
        _, memory = find(workspace, reference, scope)
    if memory.scope != scope:
        raise ValidationError(
            f"memory {memory.id} is {memory.scope}, and a link cannot leave its scope",
            f"name a memory of scope {scope}",
        )
    return memory


def stores_for(workspace: Workspace, scope: str | None) -> list[Store]:
    scope = optional_choice("scope", scope, SCOPES)
    return [workspace.store(scope)] if scope == "repo" else workspace.stores(scope)


def _named(store: Store, name: str) -> list[Memory]:
    if name.isdecimal():
        return list(store.memories.get([int(name)]).values())
    return store.memories.with_uid_prefix(name, limit=4)
