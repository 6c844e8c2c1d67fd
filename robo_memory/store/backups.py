"""A backup is a sound copy of the database, as one plain file."""

import os
from contextlib import closing

from robo_memory.errors import StoreError, ValidationError
from robo_memory.model.vocabulary import Scope
from robo_memory.store import files, projection, schema
from robo_memory.store.database import TIMEOUT_SECONDS, Database
from robo_memory.store.log import Log
from robo_memory.store.work import Work


def write(database: Database, path: str, scope: Scope) -> None:
    """The file appears once it has been read back and checked, or not at all."""
    if os.path.lexists(path) and _original_of(path) != database.path:
        raise ValidationError(
            f"{path} exists, and is no backup of this store", "choose another name"
        )
    if not os.path.isdir(os.path.dirname(path)):
        raise ValidationError(f"there is no folder {os.path.dirname(path)}", "make it first")
    with files.atomic_write(path) as draft:
        os.close(files.open_private(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL))
        with closing(Database.for_writing(draft, TIMEOUT_SECONDS)) as copy:
            database.copy_into(copy)
            copy.run("PRAGMA journal_mode = DELETE")
            copy.run("DELETE FROM meta")
            copy.insert("meta", [("backup_of", database.path), ("scope", scope)])
            if found := faults(copy):
                raise StoreError(f"the store is damaged ({found[0]})", "run `roco doctor --repair`")
    files.sync_folder(os.path.dirname(path))


def read(path: str) -> Database:
    """Return a checked copy in memory, in the current schema. The file is left untouched."""
    copy = Database.in_memory(path)
    try:
        # A backup is whole in one file, so a -wal beside it is somebody else's.
        is_backup = _original_of(path) is not None
        source = Database.alone(path) if is_backup else Database.for_reading(path, TIMEOUT_SECONDS)
        with closing(source) as backup:
            is_empty = not schema.version_of(backup)
            backup.copy_into(copy)
        with copy.transaction():
            schema.migrate(copy)
        if found := ["it is empty"] if is_empty else faults(copy):
            raise StoreError(found[0])
    except StoreError as error:
        copy.close()
        raise ValidationError(
            f"{path} cannot be restored: {error.message}",
            "name a file that `roco backup` wrote; nothing was changed",
        ) from None
    return copy


def faults(database: Database) -> list[str]:
    with database.read_transaction():
        if found := [row for row in database.column("PRAGMA integrity_check") if row != "ok"]:
            return found
        events = Log(database, 1).since(0)
        is_current = projection.is_current(database, events) and Work(database).is_current(events)
    return [] if is_current else ["its tables differ from its events"]


def notes_of(backup: Database) -> dict[str, str]:
    return dict(backup.rows("SELECT key, value FROM meta"))


def _original_of(path: str) -> str | None:
    """Return the store that this file is a backup of, if it is one."""
    try:
        with closing(Database.alone(path)) as database:
            notes = notes_of(database)
    except StoreError:
        return None
    # A backup that was put in a store's place has become a store, and notes its journal.
    return None if "journal_mark" in notes else notes.get("backup_of")
