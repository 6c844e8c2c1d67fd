"""`roco init` creates a store."""

from __future__ import annotations

from robo_memory import results
from robo_memory.model.fields import choice
from robo_memory.model.vocabulary import SCOPES, Scope
from robo_memory.store import schema
from robo_memory.workspace.workspace import Workspace


def init(workspace: Workspace, scope: Scope) -> results.InitializedStore:
    scope = choice("scope", scope, SCOPES)
    place = workspace.place(scope)
    existed = place is not None and place.exists()
    store = workspace.store(scope, create=True)
    if not existed:
        with store.writing():
            pass  # In a read-only folder, this is what says so.
    found: results.InitializedStore = {
        "db_path": store.path,
        "schema_version": schema.current_version(),
        "created": not existed,
    }
    if scope == "repo":
        # The store's folder ignores itself, so the repository's own .gitignore is left alone.
        found |= {"repo_root": workspace.repository.top, "gitignore_updated": False}
    if workspace.warnings:
        found["warning"] = "; ".join(workspace.warnings)
    return found
