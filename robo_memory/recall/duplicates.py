"""Finds the near-duplicates among many statements without comparing every pair."""

from collections.abc import Iterator, Mapping
from zlib import crc32

from robo_memory.model.progress import counting
from robo_memory.recall.similar import overlap, subject

_MIN_OVERLAP = 0.7
_PARTS = 4
_LONGEST_SHORT = 12
_MAX_COMPARED = 8


def near_duplicates(statements: Mapping[int, str]) -> list[tuple[int, int]]:
    """Pairs of ids, the older first. Of a crowd of alike ones, enough pairs to join them."""
    subjects: dict[int, set[str]] = {}
    sharing: dict[int, list[int]] = {}
    pairs = set()
    for key in counting("Comparing", sorted(statements)):
        own = subjects[key] = subject(statements[key])
        for signature in _signatures(own):
            others = sharing.setdefault(signature, [])
            for other in others[-_MAX_COMPARED:]:
                if overlap(own, subjects[other]) >= _MIN_OVERLAP:
                    pairs.add((other, key))
            others.append(key)
    return sorted(pairs)


def _signatures(terms: set[str]) -> set[int]:
    return {hash(frozenset(part)) for part in _parts(terms) if part}


def _parts(terms: set[str]) -> Iterator[set[str]]:
    """Statements that differ in a few terms still agree in one of these."""
    for part in range(_PARTS):
        yield {term for term in terms if crc32(term.encode()) % _PARTS == part}
    if len(terms) <= _LONGEST_SHORT:
        yield terms
        yield from (terms - {term} for term in terms)
