"""This table holds how checks fared in this clone, and on which code."""

import json
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from robo_memory.model.checks import Command, Run
from robo_memory.model.types import Target
from robo_memory.store.database import LIST, Database, Row, listed

_KEPT_PER_CHECK = 20


class Result(NamedTuple):
    memory_id: int
    command: Command
    code: str  # a digest of all the tracked files that it saw
    reach: tuple[tuple[Target, str | None], ...]  # the files that bear on it, with their blobs
    run: Run
    refutes: bool  # It failed, and not just as it did before.


class CheckResults:
    def __init__(self, database: Database, save: Callable[[Callable[[], None]], None]) -> None:
        self._database, self._save = database, save
        # A failure must block even if the store is busy or read-only.
        self._fresh: list[Result] = []

    def refuted(self) -> set[int]:
        """Return the memories that a check has refuted on any code."""
        saved = self._database.column("SELECT memory_id FROM check_result WHERE refutes")
        return {*saved, *(each.memory_id for each in self._fresh if each.refutes)}

    def of(self, memory_ids: Collection[int]) -> dict[tuple[int, Command], list[Result]]:
        """Return the results of each memory's checks, the latest first."""
        query = f"SELECT * FROM check_result WHERE memory_id IN {LIST} ORDER BY rowid DESC"
        saved = map(_result, self._database.rows(query, listed(memory_ids)))
        fresh = (each for each in reversed(self._fresh) if each.memory_id in memory_ids)
        found: dict[tuple[int, Command], dict[str, Result]] = {}
        for each in (*fresh, *saved):
            found.setdefault((each.memory_id, each.command), {}).setdefault(each.code, each)
        return {check: list(by_code.values()) for check, by_code in found.items()}

    def keep(self, results: Sequence[Result]) -> None:
        if results:
            self._fresh += results
            self._save(lambda: self._write(list(map(_row, results))))

    def _write(self, rows: Sequence[Row]) -> None:
        self._database.insert("check_result", rows, "REPLACE")
        self._database.run_many(
            "DELETE FROM check_result WHERE rowid IN (SELECT rowid FROM check_result"
            " WHERE (memory_id, command) = (?, ?) ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
            [(*row[:2], _KEPT_PER_CHECK) for row in rows],
        )


def _row(result: Result) -> Row:
    memory_id, command, code, reach, run, refutes = result
    return memory_id, json.dumps(command), code, json.dumps(reach), *run, refutes


def _result(row: Row) -> Result:
    memory_id, command, code, reach, exit_status, output, refutes = row
    argv, folder = json.loads(command)
    blobs = tuple((Target(*target), blob) for target, blob in json.loads(reach))
    run = Run(exit_status, output)
    return Result(memory_id, Command(tuple(argv), folder), code, blobs, run, bool(refutes))
