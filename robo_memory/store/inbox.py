"""Candidates wait in a database of their own, so no query for memories can ever meet one."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager

from robo_memory.model.finds import Candidate, Find
from robo_memory.model.types import Anchor
from robo_memory.store.database import LIST, Row, listed
from robo_memory.store.side_file import open_side_file

_COLUMNS = "id, key, source, find"
_BEST_FIRST = "ORDER BY score DESC, key"


class InboxFile:
    def __init__(self, path: str) -> None:
        self._database = open_side_file(path, "inbox.sql")

    def close(self) -> None:
        self._database.close()

    def writing(self) -> AbstractContextManager[None]:
        return self._database.transaction()

    def versions(self, source: str) -> dict[str, str]:
        query = "SELECT unit, version FROM harvested WHERE source = ?"
        return dict(self._database.rows(query, source))

    def note(self, source: str, versions: Mapping[str, str]) -> None:
        self._database.insert("harvested", [(source, *row) for row in versions.items()], "REPLACE")

    def drop(self, source: str, units: Collection[str] | None = None) -> None:
        """Forget that these units were read, and what they gave unless someone has edited it."""
        among = "1" if units is None else f"unit IN {LIST}"
        given = [source] if units is None else [source, listed(units)]
        self._database.run(f"DELETE FROM harvested WHERE source = ? AND {among}", *given)
        self._database.run(
            f"DELETE FROM candidate WHERE source = ? AND {among} AND NOT is_edited", *given
        )

    def add(self, source: str, finds: Iterable[Find]) -> None:
        """Of finds with the same words, the best is kept."""
        self._database.run_many(
            "INSERT INTO candidate (key, source, unit, score, find) VALUES (?, ?, ?, ?, ?)"
            " ON CONFLICT (key) DO UPDATE SET source = excluded.source, unit = excluded.unit,"
            " score = excluded.score, find = excluded.find"
            " WHERE excluded.score > score AND NOT is_edited",
            ((find.key, source, find.unit, find.score, _encoded(find)) for find in finds),
        )

    def proposed(self) -> list[Candidate]:
        return self._select(f"id IS NOT NULL {_BEST_FIRST}")

    def waiting(self, sources: Collection[str], limit: int) -> list[Candidate]:
        condition = f"id IS NULL AND source IN {LIST} {_BEST_FIRST} LIMIT ?"
        return self._select(condition, listed(sources), limit)

    def count_waiting(self) -> int:
        return int(self._database.value("SELECT count(*) FROM candidate WHERE id IS NULL"))

    def propose(self, key: str) -> bool:
        """Put it in the inbox. False if it has been there before."""
        is_new = not self._database.rows("SELECT 1 FROM numbering WHERE key = ?", key)
        if is_new:
            self._database.run("INSERT INTO numbering (key) VALUES (?)", key)
        number = "(SELECT id FROM numbering WHERE key = candidate.key)"
        self._database.run(f"UPDATE candidate SET id = {number} WHERE key = ?", key)
        return is_new

    def replace(self, key: str, find: Find) -> None:
        query = "UPDATE candidate SET find = ?, is_edited = 1 WHERE key = ?"
        self._database.run(query, _encoded(find), key)

    def reword(self, candidate: Candidate, find: Find) -> bool:
        """False if it has been edited, judged or found anew since it was read."""
        query = "UPDATE candidate SET find = ? WHERE key = ? AND find = ? AND NOT is_edited"
        self._database.run(query, _encoded(find), candidate.key, _encoded(candidate.find))
        return bool(self._database.value("SELECT changes()"))

    def remove(self, keys: Sequence[str]) -> None:
        self._database.run(f"DELETE FROM candidate WHERE key IN {LIST}", listed(keys))

    def _select(self, condition: str, *parameters: object) -> list[Candidate]:
        query = f"SELECT {_COLUMNS} FROM candidate WHERE {condition}"
        return list(map(_candidate, self._database.rows(query, *parameters)))


def _encoded(find: Find) -> str:
    return json.dumps(find._asdict() | {"anchors": [each.to_json() for each in find.anchors]})


def _candidate(row: Row) -> Candidate:
    found = json.loads(row[3])
    found["anchors"] = tuple(map(Anchor.from_json, found["anchors"]))
    return Candidate(row[0] or 0, row[1], row[2], Find(**found))
