"""The two operations that take events out of a store: forgetting, and restoring a backup."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from robo_memory.store import projection
from robo_memory.store.database import LIST, Database, listed

_GUARD = "event_is_never_deleted"
_BY_MEMORY = ("usage", "observation", "sighting")


def erase(database: Database, uids: Collection[str]) -> None:
    """Delete all but the tombstones of these memories. `scrub` then clears the freed pages."""
    database.run("PRAGMA secure_delete = ON")
    ids = database.column(f"SELECT id FROM memory WHERE uid IN {LIST}", listed(uids))
    projection.remove(database, ids)
    for table in _BY_MEMORY:
        database.run(f"DELETE FROM {table} WHERE memory_id IN {LIST}", listed(ids))
    with _deleting_events(database):
        database.run(f"DELETE FROM event WHERE uid IN {LIST} AND kind != 'forgotten'", listed(uids))
    projection.rebuild_index(database)


def scrub(database: Database) -> bool:
    """False if a reader kept the write-ahead log from being emptied."""
    database.run("VACUUM")
    return not database.value("PRAGMA wal_checkpoint(TRUNCATE)")


def empty(database: Database) -> None:
    database.run("PRAGMA secure_delete = ON")
    projection.remove(database, database.column("SELECT id FROM memory"))
    for table in (*_BY_MEMORY, "survey", "shared_tree"):
        database.run(f"DELETE FROM {table}")
    with _deleting_events(database):
        database.run("DELETE FROM event")
    projection.rebuild_index(database)


@contextmanager
def _deleting_events(database: Database) -> Iterator[None]:
    """Inside a transaction, so nobody else ever sees the table unguarded."""
    guard = database.value("SELECT sql FROM sqlite_master WHERE name = ?", _GUARD)
    database.run(f"DROP TRIGGER {_GUARD}")
    yield
    database.run(guard)
