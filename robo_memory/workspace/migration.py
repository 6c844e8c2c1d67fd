"""This module migrates a robo-cortex store that is found where ours belongs."""

from collections.abc import Callable
from contextlib import closing
from functools import partial

from robo_memory.drift.reader import Reader
from robo_memory.errors import AnchorError
from robo_memory.exchange.imported import ImportedMemory
from robo_memory.exchange.importers import robo_cortex
from robo_memory.git.objects import FILE, Entry, is_object_id
from robo_memory.git.repository import Repository
from robo_memory.model.types import Target, Version
from robo_memory.model.vocabulary import Scope
from robo_memory.store.foreign import Tables
from robo_memory.store.place import Place
from robo_memory.store.store import Store
from robo_memory.store.takeover import Contents, take_over


def migrate(
    place: Place, repository: Repository | None, warn: Callable[[str], None], timeout: float
) -> Store:
    def convert(tables: Tables) -> Contents:
        memories = read_robo_cortex(tables, place.scope, repository, warn)
        events = [event for memory in memories for event in memory.events()]
        return Contents(events, {memory.uid: memory.usage for memory in memories})

    return take_over(place, convert, warn, timeout)


def read_robo_cortex(
    tables: Tables, scope: Scope | None, repository: Repository | None, warn: Callable[[str], None]
) -> list[ImportedMemory]:
    # The reader needs a store as its cache, and the real one may not be open yet.
    with closing(Store.scratch("repo")) as cache:
        find_version = partial(_version, Reader(repository, cache, warn)) if repository else None
        return robo_cortex.read_tables(tables, scope, find_version, warn)


def _version(reader: Reader, path: str, object_id: str) -> Version:
    """Return the version for what robo-cortex kept: a file's blob id or a directory's tree id."""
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
