"""Writes the readable tables from the events."""

import json
from collections.abc import Iterable, Sequence

from robo_memory.model.events import Event
from robo_memory.model.fold import fold
from robo_memory.model.types import Memory, State
from robo_memory.store import text_index
from robo_memory.store.database import LIST, Database, Row, listed

_KEY_OF = {
    "memory": "id",
    "memory_text": "rowid",
    "anchor": "memory_id",
    "evidence": "memory_id",
    "link": "memory_id",
    "tag": "memory_id",
}


def project(database: Database, histories: Iterable[Sequence[Event]]) -> None:
    """Replace the rows of the memories whose whole histories are given."""
    states = [state for history in histories if (state := fold(history))]
    known = database.column(
        f"SELECT id FROM memory WHERE id IN {LIST}", listed(state.memory.id for state in states)
    )
    for table, key in _KEY_OF.items() if known else ():
        database.run(f"DELETE FROM {table} WHERE {key} IN {LIST}", listed(known))
    database.insert("memory", [_memory_row(state.memory) for state in states])
    database.insert("anchor", [row for state in states for row in _anchor_rows(state)])
    database.insert("evidence", [(s.memory.id, *item) for s in states for item in s.evidence])
    database.insert("link", [(s.memory.id, *link) for s in states for link in s.links])
    database.insert("tag", [(s.memory.id, tag) for s in states for tag in set(s.memory.tags)])
    text_index.add(database, states)


def _memory_row(memory: Memory) -> Row:
    return tuple(",".join(value) if type(value) is tuple else value for value in memory)


def _anchor_rows(state: State) -> Iterable[Row]:
    for position, (target, versions) in enumerate(state.anchors):
        encoded = json.dumps([version.to_json() for version in versions])
        yield (state.memory.id, position, *target, encoded)
