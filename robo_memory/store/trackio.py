"""This module reads the database of one Trackio project."""

from collections.abc import Iterator
from typing import NamedTuple

from robo_memory.store.database import TIMEOUT_SECONDS, Database

_PAGE = 2000


class Entry(NamedTuple):
    id: str
    name: str
    started: str


class TrackioFile:
    def __init__(self, path: str) -> None:
        self._database = Database.for_reading(path, TIMEOUT_SECONDS)

    def close(self) -> None:
        self._database.close()

    def runs(self) -> list[Entry]:
        """Return the runs that have a configuration, metrics, or both."""
        self._database.run("BEGIN")  # A run may be logging.
        parts = [f"SELECT {self._key('metrics')} AS run, run_name, timestamp AS at FROM metrics"]
        if key := self._key("configs"):
            parts.append(f"SELECT {key}, run_name, created_at FROM configs")
        query = f"SELECT run, run_name, min(at) FROM ({' UNION ALL '.join(parts)}) GROUP BY run"
        return [Entry(*map(str, row)) for row in self._database.rows(query)]

    def configuration(self, run: str) -> bytes | None:
        """Return the run's configuration as JSON."""
        if not (key := self._key("configs")):
            return None
        query = f"SELECT CAST(config AS BLOB) FROM configs WHERE {key} = ?"
        return next(iter(self._database.column(query, run)), None)

    def logs(self, run: str) -> Iterator[bytes]:
        """Yield what the run logged, as JSON, in the order of its steps."""
        query = (
            f"SELECT step, id, CAST(metrics AS BLOB) FROM metrics WHERE {self._key('metrics')} = ?"
            f" AND (step, id) > (?, ?) ORDER BY step, id LIMIT {_PAGE}"
        )
        after = (-(2**63), 0)
        while rows := self._database.rows(query, run, *after):
            yield from (row[2] for row in rows)
            after = rows[-1][0], rows[-1][1]

    def _key(self, table: str) -> str | None:
        """Return the column that identifies a run. Older releases knew one only by its name."""
        columns = self._database.column("SELECT name FROM pragma_table_info(?)", table)
        return next((name for name in ("run_id", "run_name") if name in columns), None)
