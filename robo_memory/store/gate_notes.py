"""The pre-commit hook notes what it blocked and what it let pass. The notes stay in this clone."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from robo_memory.model.types import Target
from robo_memory.model.vocabulary import DoubtLevel
from robo_memory.store.database import Database


class GateNote(NamedTuple):
    memory_id: int
    head: str  # the commit that the change was staged on, or "" before the first
    blocked: bool
    at: str  # the same for all the notes of one attempt
    doubt: DoubtLevel
    reason: str  # as a status would give it
    code: tuple[tuple[Target, str | None], ...]  # what was staged, by fingerprint; None is gone


class GateNotes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, notes: Iterable[GateNote]) -> None:
        """Add the notes, except those of a change that has been tried before."""
        rows = [(*note[:-1], json.dumps(note.code)) for note in notes]
        self._database.insert("gate_note", rows, "INSERT OR IGNORE")

    def by_memory(self) -> dict[int, list[GateNote]]:
        found: dict[int, list[GateNote]] = {}
        for row in self._database.rows("SELECT * FROM gate_note ORDER BY at"):
            code = tuple((Target(*target), mark) for target, mark in json.loads(row[-1]))
            found.setdefault(row[0], []).append(GateNote._make((*row[:-1], code)))
        return found
