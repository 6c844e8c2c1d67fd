"""Migrates a robo-cortex store that is found where ours belongs."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from robo_memory.drift.reader import Reader
from robo_memory.errors import AnchorError
from robo_memory.exchange.imported import ImportedMemory
from robo_memory.exchange.importers import robo_cortex
from robo_memory.git.objects import FILE, Entry, is_object_id
from robo_memory.model.types import Target, Version
from robo_memory.model.vocabulary import Scope
from robo_memory.store.foreign import Tables
from robo_memory.store.store import Place, Store
from robo_memory.store.takeover import Contents, take_over
from robo_memory.workspace.workspace import Workspace


def move_in(workspace: Workspace, place: Place) -> Store:
    def convert(tables: Tables) -> Contents:
        drafts = robo_cortex_drafts(workspace, tables, place.scope)
        events = [event for draft in drafts for event in draft.events()]
        return Contents(events, {draft.uid: draft.usage for draft in drafts})

    return take_over(place, convert, workspace.warn, workspace.timeout)


def robo_cortex_drafts(
    workspace: Workspace, tables: Tables, scope: Scope | None
) -> list[ImportedMemory]:
    with _versioner(workspace, scope) as versioner:
        return robo_cortex.drafts(tables, scope, versioner, workspace.warn)


@contextmanager
def _versioner(workspace: Workspace, scope: Scope | None) -> Iterator[robo_cortex.Versioner | None]:
    if scope == "global" or not workspace.in_repository:
        yield None
        return
    # The workspace's own reader needs the store, which is not open yet.
    with closing(Store.scratch("repo")) as cache:
        reader = Reader(workspace.repository, cache)
        yield lambda path, object_id: _version(reader, path, object_id)


def _version(reader: Reader, path: str, object_id: str) -> Version:
    """robo-cortex kept a blob's id for a file, and a tree's for a directory."""
    repository = reader.repository
    if not is_object_id(object_id) or path.split("/")[0] in ("", ".."):
        raise AnchorError(f"{path} is not a place in the repository")
    if (tree := repository.tree(object_id)) or path.endswith("/"):
        folder = path.removesuffix("/")
        target = Target("directory", "" if folder == "." else f"{folder}/")
        # A directory's own name is no part of its fingerprint.
        code = reader.code(Target("directory", ""), tree) if tree else None
        known = (code.fingerprint, code.blob) if code else (f"object1:{object_id}", object_id)
        return Version(target, *known, commit=None, uncommitted=False)
    target = Target("file", path)
    # Activating hashed the file on disk, which git may not have been given yet.
    uncommitted = reader.blob(target, repository.head) != object_id and any(
        reader.blob(target, each) == object_id for each in (repository.index, repository.disk)
    )
    code = reader.code_in(target, Entry(FILE, object_id))
    fingerprint = code.fingerprint if code else f"object1:{object_id}"
    return Version(target, fingerprint, object_id, None, uncommitted)
