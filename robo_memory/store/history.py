"""Episodes have a database of their own, which nothing that recalls or shares memories opens."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from hashlib import sha256
from typing import cast

from robo_memory.model.harvest import Conversation, Episode, Message, Position
from robo_memory.store import files
from robo_memory.store.schema import open_side_file
from robo_memory.store.text_index import any_of
from robo_memory.text import words

_COLUMNS = ", ".join(Episode._fields)
_MATCHING = "FROM episode_text WHERE episode_text MATCH ?"
_PAGE = 500


class HistoryFile:
    def __init__(self, path: str) -> None:
        self._database = open_side_file(path, "history.sql")

    def close(self) -> None:
        self._database.close()

    def writing(self) -> AbstractContextManager[None]:
        return self._database.transaction()

    def identity(self) -> str:
        return str(self._database.value("SELECT name FROM identity"))

    def count(self) -> int:
        """Episodes are never removed singly, so this is also the newest one's id."""
        return int(self._database.value("SELECT max(id) FROM episode") or 0)

    def versions(self) -> dict[str, str]:
        return dict(self._database.rows("SELECT name, version FROM bookmark"))

    def position(self, name: str) -> Position:
        found = self._database.value("SELECT position FROM bookmark WHERE name = ?", name)
        return cast(Position, json.loads(found or "{}"))

    def mark(self, name: str, version: str, position: Position) -> None:
        self._database.insert("bookmark", [(name, version, json.dumps(position))], "REPLACE")

    def add(self, conversation: Conversation, passages: Iterable[Message]) -> int:
        """Return how many passages were new."""
        return sum(self._add(conversation, each) for each in passages)

    def _add(self, conversation: Conversation, passage: Message) -> bool:
        database = self._database
        digest = sha256(f"{passage.role} {passage.text}".encode()).digest()[:16]
        path = conversation.path.encode(errors="replace").decode()
        source = conversation.agent, conversation.name, path, passage.line
        if known := database.value("SELECT id FROM episode WHERE digest = ?", digest):
            # A hook may have been handed these words before they reached the transcript.
            database.run(
                "UPDATE episode SET path = ?3, line = ?4"
                " WHERE id = ?5 AND agent = ?1 AND conversation = ?2 AND ?4 IS NOT NULL"
                " AND line IS NULL",
                *source,
                known,
            )
            return False
        row = (None, digest, *source, passage.role, passage.time, passage.text)
        database.insert("episode", [row])
        terms = " ".join(term for kind in words.indexed(passage.text) for term in kind)
        database.run(
            "INSERT INTO episode_text (rowid, terms) VALUES (last_insert_rowid(), ?)", terms
        )
        return True

    def between(self, after: int, last: int) -> Iterator[Episode]:
        query = f"SELECT {_COLUMNS} FROM episode WHERE id > ? AND id <= ? ORDER BY id"
        for start in range(after, last, _PAGE):
            for row in self._database.rows(query, start, min(start + _PAGE, last)):
                yield Episode(*row)

    def search(self, terms: Sequence[str], limit: int) -> tuple[list[Episode], int]:
        """Return the best episodes that have any of the terms, and how many have one."""
        best = f"SELECT rowid AS id, rank {_MATCHING} ORDER BY rank, rowid DESC LIMIT ?"
        query = f"SELECT {_COLUMNS} FROM ({best}) JOIN episode USING (id) ORDER BY rank, id DESC"
        found = [Episode(*row) for row in self._database.rows(query, any_of(terms), limit)]
        return found, int(self._database.value(f"SELECT count(*) {_MATCHING}", any_of(terms)))


def delete_history(path: str) -> None:
    with files.explaining_errors(path):
        for name in (path, f"{path}-journal"):
            with suppress(FileNotFoundError):
                os.remove(name)
