"""The full-text index. Words are quoted here and nowhere else, so no text is read as syntax."""

from collections.abc import Iterable, Sequence

from robo_memory.model.types import State
from robo_memory.model.vocabulary import LIVE
from robo_memory.model.words import is_unspaced, words
from robo_memory.store.database import LIST, Database, listed

# Marks a retired memory, so that the index alone can leave it out. `words` never gives this
# private-use character, and FTS5 takes it for a letter.
_RETIRED = "\ue000"
_SCORED = (
    "SELECT rowid, -bm25(memory_text, 1.0, 0.5, 0.5) AS score"
    " FROM memory_text WHERE memory_text MATCH ?"
)


def add(database: Database, states: Iterable[State]) -> None:
    rows = []
    for memory, anchors, _, _ in states:
        context = (memory.why_it_matters, *memory.tags, memory.details)
        labels = _indexed(anchor.target.label for anchor in anchors)
        marker = "" if memory.standing in LIVE else f" {_RETIRED}"
        rows.append((memory.id, _indexed([memory.statement]), _indexed(context), labels + marker))
    database.insert("memory_text (rowid, statement, context, anchors)", rows)


def _indexed(texts: Iterable[str | None]) -> str:
    return " ".join(words(" ".join(filter(None, texts))))


class TextIndex:
    def __init__(self, database: Database) -> None:
        self._database = database

    def best(self, terms: Sequence[str], limit: int, *, live: bool) -> dict[int, float]:
        """The memories with any of the terms, best first, with their BM25 scores."""
        return self._ranked(_any_of(terms, live), limit) if terms else {}

    def best_with_a_group(self, groups: Sequence[Sequence[str]], limit: int) -> list[int]:
        """The live memories that have every term of at least one group."""
        query = " OR ".join(f"({' '.join(map(_quoted, group))})" for group in groups)
        return list(self._ranked(f'({query}) NOT "{_RETIRED}"', limit))

    def count(self, terms: Sequence[str], *, live: bool) -> int:
        if not terms:
            return 0
        query = "SELECT count(*) FROM memory_text WHERE memory_text MATCH ?"
        return int(self._database.value(query, _any_of(terms, live)))

    def scores(self, terms: Sequence[str], memory_ids: Iterable[int]) -> dict[int, float]:
        """The scores of those of the given memories that have any of the terms."""
        if not terms:
            return {}
        # The plus keeps SQLite from running the whole search again for each id.
        query = f"{_SCORED} AND +rowid IN {LIST}"
        return dict(self._database.rows(query, _any_of(terms, False), listed(memory_ids)))

    def _ranked(self, query: str, limit: int) -> dict[int, float]:
        return dict(self._database.rows(f"{_SCORED} ORDER BY score DESC LIMIT ?", query, limit))


def _any_of(terms: Sequence[str], live: bool) -> str:
    query = " OR ".join(map(_quoted, terms))
    return f'({query}) NOT "{_RETIRED}"' if live else query


def _quoted(term: str) -> str:
    quoted = '"' + term.replace('"', '""') + '"'
    # Unspaced text is indexed in pairs of characters, so a single one is a prefix.
    return f"{quoted}*" if len(term) == 1 and is_unspaced(term) else quoted
