"""Creates stores, examines them, and repairs them."""

import os

from robo_memory.errors import DamagedStoreError
from robo_memory.model.fields import choice
from robo_memory.model.types import Json
from robo_memory.model.vocabulary import SCOPES
from robo_memory.sdk.workspace import Workspace
from robo_memory.store import schema
from robo_memory.store.database import damaged
from robo_memory.store.store import Place, Store, repair


def init(workspace: Workspace, scope: str) -> Json:
    scope = choice("scope", scope, SCOPES)
    place = workspace.place(scope)
    existed = place is not None and place.exists()
    store = workspace.store(scope, create=True)
    if not existed:
        with store.writing():
            pass  # In a read-only folder, this is what says so.
    found = {
        "db_path": store.path,
        "schema_version": schema.current_version(),
        "created": not existed,
    }
    if scope == "repo":
        # The store's folder ignores itself, so the repository's own .gitignore is left alone.
        found |= {"repo_root": workspace.repository.top, "gitignore_updated": False}
    return found | ({"warning": "; ".join(workspace.warnings)} if workspace.warnings else {})


def doctor(workspace: Workspace, *, mend: bool) -> Json:
    from robo_memory.sdk import checkup

    checks, stores = checkup.of_tools(workspace), []
    if checkup.passes(checks):
        places = [workspace.place(scope) for scope in SCOPES if workspace.has_store(scope)]
        stores = [_examined(workspace, place, mend) for place in places if place]
        checks += checkup.of_stores(stores) + checkup.of_checkout(workspace, stores)
    return {"ok": checkup.passes(checks), "stores": stores, "checks": checks}


def _examined(workspace: Workspace, place: Place, mend: bool) -> Json:
    found: Json = {"scope": place.scope, "path": place.path}
    try:
        return found | _measured(workspace, place)
    except DamagedStoreError as error:
        if not mend:
            return found | {"problem": error.message, "hint": error.hint}
    found["damaged_file"] = repair(place, workspace.warn)
    return found | _measured(workspace, place)


def _measured(workspace: Workspace, place: Place) -> Json:
    if not place.exists():
        workspace.store(place.scope)  # A fresh clone has only the shared files so far.
    store = Store(place, workspace.warn)
    try:
        for problem in store.problems():
            raise damaged(place.path, problem)
        counts = {"memories": store.memories.count(), "events": store.log.last_seq()}
    finally:
        store.close()
    return counts | {"bytes": _size(place.path), "journal_bytes": _size(place.journal_path)}


def _size(path: str) -> int:
    return os.path.getsize(path) if os.path.exists(path) else 0
