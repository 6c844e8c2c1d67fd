"""This module reads OpenCode's database. That holds credentials, so only three tables are named."""

from collections.abc import Iterator
from typing import NamedTuple

from robo_memory.store.database import LIST, TIMEOUT_SECONDS, Database, listed

_LONGEST_PART = 4 * 1024 * 1024
_PAGE = 20
# CASE keeps the JSON functions from a row that they would fail on. An assistant's text that has
# a start and no end is still being written.
_SPOKEN = f"""
SELECT part.id, json_extract(message.data, '$.role'), part.time_created, part.time_updated
FROM part JOIN message ON message.id = part.message_id
WHERE part.session_id = ? AND part.time_updated >= ? AND typeof(part.time_updated) = 'integer'
AND CASE
    WHEN length(part.data) <= {_LONGEST_PART} AND json_valid(part.data) AND json_valid(message.data)
    THEN json_extract(part.data, '$.type') = 'text'
        AND json_extract(part.data, '$.synthetic') IS NOT 1
        AND json_extract(part.data, '$.ignored') IS NOT 1
        AND json_extract(message.data, '$.summary') IS NOT 1
        AND (json_extract(part.data, '$.time.start') IS NULL
            OR json_extract(part.data, '$.time.end') IS NOT NULL)
    END
ORDER BY part.time_updated, part.id
"""


class TextPart(NamedTuple):
    role: object
    created: object  # milliseconds since 1970
    updated: int
    data: bytes  # JSON


class OpenCodeFile:
    def __init__(self, path: str) -> None:
        self._database = Database.for_reading(path, TIMEOUT_SECONDS)

    def close(self) -> None:
        self._database.close()

    def sessions(self) -> list[tuple[object, object]]:
        """List ids and working directories, without subagents'. Titles are content, so unread."""
        return self._database.rows("SELECT id, directory FROM session WHERE parent_id IS NULL")

    def extent(self, session: str) -> tuple[int, object]:
        """Return how many parts a session has, and when one last changed."""
        query = "SELECT count(*), max(time_updated) FROM part WHERE session_id = ?"
        count, updated = self._database.rows(query, session)[0]
        return count, updated

    def text_parts(self, session: str, since: int) -> Iterator[TextPart]:
        spoken = self._database.rows(_SPOKEN, session, since)
        query = f"SELECT id, CAST(data AS BLOB) FROM part WHERE id IN {LIST}"
        for start in range(0, len(spoken), _PAGE):
            page = spoken[start : start + _PAGE]
            names = listed(row[0] for row in page)
            data: dict[str, bytes] = dict(self._database.rows(query, names))
            for name, role, created, updated in page:
                yield TextPart(role, created, updated, data.get(name, b""))
