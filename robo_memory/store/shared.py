"""Which events each shared file holds, so that a file is read only once."""

from collections.abc import Iterable, Sequence

from robo_memory.store.database import LIST, Database, Row, listed


class SharedFiles:
    def __init__(self, database: Database) -> None:
        self._database = database

    def is_taken_in(self, tree: str) -> bool:
        return bool(self._database.value("SELECT 1 FROM shared_tree WHERE id = ?", tree))

    def note_taken_in(self, tree: str) -> None:
        self._database.insert("shared_tree", [(tree,)], "INSERT OR IGNORE")

    def known(self, blobs: Iterable[str]) -> set[Row]:
        """The blob and name of each file that was read and found sound."""
        query = f"SELECT blob, name FROM shared_file WHERE blob IN {LIST}"
        return set(self._database.rows(query, listed(blobs)))

    def note(self, files: Sequence[Row], events: Sequence[Row]) -> None:
        """Files as (blob, name), and their events as (blob, id)."""
        self._database.insert("shared_file", files, "INSERT OR IGNORE")
        self._database.insert("shared_event", events, "INSERT OR IGNORE")

    def with_news(self, blobs: Iterable[str]) -> set[str]:
        """Those of the known files that hold an event which this store does not have."""
        query = (
            f"SELECT DISTINCT blob FROM shared_event WHERE blob IN {LIST}"
            " AND NOT EXISTS (SELECT 1 FROM event WHERE event.id = shared_event.id)"
        )
        return set(self._database.column(query, listed(blobs)))

    def holders(self, event_ids: Iterable[str]) -> list[Row]:
        """Each event id with the blob of each known file that holds it."""
        query = f"SELECT id, blob FROM shared_event WHERE id IN {LIST}"
        return self._database.rows(query, listed(event_ids))
