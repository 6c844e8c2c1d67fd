"""Only two operations take events out of a store: forgetting, and restoring a backup."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from robo_memory.model.events import LOCAL, OPERATION, Event
from robo_memory.store import projection
from robo_memory.store.database import LIST, Database, listed

_BY_MEMORY = ("usage", "observation", "gate_note", "check_result", "sighting", "vector")


def erase(database: Database, uids: Collection[str]) -> None:
    """Delete all but the tombstones of these memories. `scrub` then clears the freed pages."""
    database.run("PRAGMA secure_delete = ON")
    ids = database.column(f"SELECT id FROM memory WHERE uid IN {LIST}", listed(uids))
    projection.remove(database, ids)
    for table in _BY_MEMORY:
        database.run(f"DELETE FROM {table} WHERE memory_id IN {LIST}", listed(ids))
    database.run("DELETE FROM answer")  # Some quote a statement.
    with _unguarded(database, "event_is_never_deleted"):
        database.run(f"DELETE FROM event WHERE uid IN {LIST} AND kind != 'forgotten'", listed(uids))
    with _unguarded(database, "event_is_never_updated"):
        database.run(
            "UPDATE event SET payload = json_set(payload, '$.result', NULL) WHERE kind = ? AND"
            f" EXISTS (SELECT 1 FROM json_each(payload, '$.about') WHERE value IN {LIST})",
            OPERATION,
            listed(uids),
        )
    projection.rebuild_index(database)


def without(forgotten: set[str], events: Iterable[Event]) -> list[Event]:
    """Return what `erase` would leave of events that arrive."""
    return [
        event._replace(payload=event.payload | {"result": None})
        if (event.kind, event.origin) == (OPERATION, LOCAL)
        and not forgotten.isdisjoint(event.payload["about"])
        else event
        for event in events
        if event.uid not in forgotten
    ]


def scrub(database: Database) -> bool:
    """Clear the freed pages. Return False if a reader kept the write-ahead log from emptying."""
    database.run("VACUUM")
    return not database.value("PRAGMA wal_checkpoint(TRUNCATE)")


def empty(database: Database) -> None:
    database.run("PRAGMA secure_delete = ON")
    projection.remove(database, database.column("SELECT id FROM memory"))
    for table in (*_BY_MEMORY, "answer", "survey", "shared_tree", "work"):
        database.run(f"DELETE FROM {table}")
    database.run("DELETE FROM meta WHERE key = 'position'")
    with _unguarded(database, "event_is_never_deleted"):
        database.run("DELETE FROM event")
    projection.rebuild_index(database)


@contextmanager
def _unguarded(database: Database, trigger: str) -> Iterator[None]:
    """Drop a trigger for a while. Call it inside a transaction, so that nobody else sees that."""
    guard = database.value("SELECT sql FROM sqlite_master WHERE name = ?", trigger)
    database.run(f"DROP TRIGGER {trigger}")
    yield
    database.run(guard)
