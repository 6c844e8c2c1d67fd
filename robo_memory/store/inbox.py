"""Candidates wait in a database of their own, so no query for memories can ever meet one."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager

from robo_memory.model.harvest import Candidate, Proposal
from robo_memory.model.types import Anchor
from robo_memory.store.database import LIST, Row, listed
from robo_memory.store.schema import open_side_file

_VERSION = 2  # A proposal of version 1 has no `about`.
# With max(), SQLite takes the other columns from the row that has it.
_BEST = "SELECT key, source, fields, max(score) FROM find GROUP BY key"
_WAITS = "key NOT IN (SELECT key FROM candidate)"


class InboxFile:
    def __init__(self, path: str) -> None:
        self._database = open_side_file(path, "inbox.sql", _VERSION)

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
        for table in ("harvested", "find"):
            self._database.run(f"DELETE FROM {table} WHERE source = ? AND {among}", *given)

    def add(self, source: str, proposals: Iterable[Proposal]) -> None:
        self._database.run_many(
            "INSERT INTO find VALUES (?, ?, ?, ?, ?) ON CONFLICT (key, source, unit) DO UPDATE"
            " SET score = excluded.score, fields = excluded.fields WHERE excluded.score > score",
            (
                (proposal.key, source, proposal.unit, proposal.score, _encoded(proposal))
                for proposal in proposals
            ),
        )

    def proposed(self) -> list[Candidate]:
        rows = self._database.rows(
            "SELECT id, key, CASE WHEN is_edited THEN candidate.source ELSE best.source END,"
            " coalesce(candidate.fields, best.fields)"
            f" FROM candidate LEFT JOIN ({_BEST}) best USING (key)"
            " WHERE is_edited OR best.key IS NOT NULL"
        )
        return _best_first(rows)

    def waiting(self, sources: Collection[str]) -> list[Candidate]:
        query = f"SELECT 0, key, source, fields FROM ({_BEST}) WHERE source IN {LIST} AND {_WAITS}"
        return _best_first(self._database.rows(query, listed(sources)))

    def count_waiting(self) -> int:
        return int(self._database.value(f"SELECT count(DISTINCT key) FROM find WHERE {_WAITS}"))

    def propose(self, candidate: Candidate) -> None:
        self._database.insert("candidate (key, source)", [(candidate.key, candidate.source)])

    def replace(self, candidate: Candidate, proposal: Proposal) -> None:
        query = "UPDATE candidate SET source = ?, fields = ?, is_edited = 1 WHERE key = ?"
        self._database.run(query, candidate.source, _encoded(proposal), candidate.key)

    def reword(self, candidate: Candidate, proposal: Proposal) -> bool:
        """Return False if it has been edited or judged since it was read."""
        query = "UPDATE candidate SET fields = ? WHERE key = ? AND NOT is_edited"
        self._database.run(query, _encoded(proposal), candidate.key)
        return bool(self._database.value("SELECT changes()"))

    def remove(self, keys: Sequence[str]) -> None:
        for table in ("candidate", "find"):
            self._database.run(f"DELETE FROM {table} WHERE key IN {LIST}", listed(keys))


def _best_first(rows: Iterable[Row]) -> list[Candidate]:
    return sorted(map(_candidate, rows), key=lambda each: (-each.proposal.score, each.key))


def _encoded(proposal: Proposal) -> str:
    return json.dumps(
        proposal._asdict() | {"anchors": [each.to_json() for each in proposal.anchors]}
    )


def _candidate(row: Row) -> Candidate:
    found = json.loads(row[3])
    found["anchors"] = tuple(map(Anchor.from_json, found["anchors"]))
    found["about"] = tuple(found.get("about", ()))
    return Candidate(row[0], row[1], row[2], Proposal(**found))
