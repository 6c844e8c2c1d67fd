"""This module copies a store to a backup file."""

from __future__ import annotations

import os

from robo_memory import results
from robo_memory.model.vocabulary import Scope
from robo_memory.workspace.workspace import Workspace


def backup(workspace: Workspace, path: str, scope: Scope | None) -> results.BackupResult:
    store = workspace.store(workspace.chosen_scope(scope))
    path = os.path.abspath(path)
    store.back_up(path)
    return {"path": path, "scope": store.scope, "memories": store.memories.count()}
