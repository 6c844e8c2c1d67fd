"""This table holds the present state of each session and task, as its events give it."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from robo_memory.model.events import Event, is_work
from robo_memory.model.types import Json
from robo_memory.model.work import apply_event
from robo_memory.store.database import LIST, Database, Row, listed

_INDEXED = ("number", "within", "name", "status")


class Work:
    def __init__(self, database: Database) -> None:
        self._database = database

    def clock(self) -> int:
        return int(self._database.value("SELECT work_clock FROM tally"))

    def next_number(self, family: str) -> int:
        highest = self._database.value("SELECT max(number) FROM work WHERE family = ?", family)
        return int(highest or 0) + 1

    def select(self, family: str, **wanted: Any) -> list[Json]:
        """Return stored states, oldest first. A list or a tuple allows any of its values."""
        clauses, values = ["family = ?"], [family]
        for column, value in wanted.items():
            assert column == "uid" or column in _INDEXED
            is_list = isinstance(value, list | tuple)
            clauses.append(f"{column} IN {LIST}" if is_list else f"{column} IS ?")
            values.append(listed(value) if is_list else value)
        query = f"SELECT state FROM work WHERE {' AND '.join(clauses)} ORDER BY +rowid"
        return list(map(json.loads, self._database.column(query, *values)))

    def project(self, events: Sequence[Event]) -> None:
        query = f"SELECT uid, state FROM work WHERE uid IN {LIST}"
        known = self._database.rows(query, listed({event.uid for event in events}))
        states = {uid: json.loads(state) for uid, state in known}
        changes = ", ".join(f"{name} = excluded.{name}" for name in (*_INDEXED, "state"))
        self._database.run_many(
            f"INSERT INTO work VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (uid)"
            f" DO UPDATE SET {changes}",
            _rows(events, states),
        )
        latest = max(event.clock for event in events)
        self._database.run("UPDATE tally SET work_clock = max(work_clock, ?)", latest)

    def is_current(self, events: Iterable[Event]) -> bool:
        """Tell whether the table is just what all of the store's events give."""
        rows = _rows(filter(is_work, events), {})
        return set(rows) == set(self._database.rows("SELECT * FROM work"))


def _rows(events: Iterable[Event], states: dict[str, Json]) -> list[Row]:
    families = {}
    for event in events:
        states[event.uid] = apply_event(states.get(event.uid, {}), event)
        families[event.uid] = event.kind.partition("_")[0]
    return [
        (uid, family, *map(states[uid].get, _INDEXED), json.dumps(states[uid]))
        for uid, family in families.items()
    ]
